#include "services/worker/index/shortlist.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "common/domain/matching/fingerprint.h"
#include "common/domain/offer/gtin.h"
#include "common/infra/base/limits.h"

namespace pb::worker {
namespace {

int tier_of(const Candidate& candidate) {
  if (candidate.match.is_same_product()) return candidate.offer.can_be_bought() ? 0 : 1;
  return candidate.match.verdict == matching::Verdict::kAccessory ? 2 : 3;
}

matching::Fingerprint without_barcode(Offer offer, const matching::Lexicon& lexicon) {
  offer.gtin.clear();
  return {offer, matching::Title(lexicon, offer.title, offer.brand, offer.mpn)};
}

}  // namespace

Candidate judge(Offer offer, const matching::Matcher& matcher, bool found_by_gtin) {
  const matching::Title title = matcher.read(offer);
  const matching::Match match = matcher.judge(offer, title, found_by_gtin);
  const Condition condition = matching::condition_of(offer, title);
  return {std::move(offer), match, condition};
}

double rough_cost(const Offer& offer) {
  if (!offer.price) return 0;
  const double each = offer.price_at(offer.min_order, offer.sale ? utc_now() : UtcTime{}).approximate();
  std::optional<double> shipping;
  for (const ShippingRate& rate : offer.shipping) {
    if (rate.cost) shipping = std::min(rate.cost->amount.approximate(), shipping.value_or(1e18));
  }
  return each * static_cast<double>(offer.min_order) + shipping.value_or(0);
}

void shortlist(std::vector<Candidate> candidates, RetailerReply& reply) {
  struct Place {
    int tier;
    std::size_t turn;
    bool by_title;
    double doubt;
    double cost;
    std::size_t index;
    auto operator<=>(const Place&) const = default;
  };
  std::vector<matching::Match> matches(candidates.size());
  std::ranges::transform(candidates, matches.begin(), &Candidate::match);
  matching::keep_likeliest(matches);
  std::vector<Place> places;
  places.reserve(candidates.size());
  for (Candidate& candidate : candidates) {
    const matching::Match& match = candidate.match = matches[places.size()];
    const double doubt = match.is_same_product() ? 0 : -match.score.value_or(0);
    places.push_back({tier_of(candidate), 0, match.verdict != matching::Verdict::kIdentifier, doubt,
                      rough_cost(candidate.offer), places.size()});
  }
  std::sort(places.begin(), places.end());
  if (places.size() > kOffersPerReplyMax) {
    std::map<std::pair<int, Condition>, std::size_t> turns;
    for (Place& place : places) place.turn = turns[{place.tier, candidates[place.index].condition}]++;
    std::sort(places.begin(), places.end());
    places.resize(kOffersPerReplyMax);
    reply.truncated = true;
  }
  reply.offers.clear();
  reply.offers.reserve(places.size());
  for (const Place& place : places) reply.offers.push_back(std::move(candidates[place.index].offer));
}

bool misuse_barcode(const Offer& a, const Offer& b, const matching::Lexicon& lexicon) {
  // Different sellers word one product differently.
  if (a.seller != b.seller || a.title == b.title || gtin_key(a.gtin) != gtin_key(b.gtin)) return false;
  return !without_barcode(a, lexicon).same_product(without_barcode(b, lexicon));
}

void mark_ambiguous_barcodes(std::vector<Offer>& offers, const matching::Lexicon& lexicon) {
  std::map<std::pair<std::string_view, std::string_view>, std::vector<Offer*>> groups;
  for (Offer& offer : offers) {
    if (!offer.gtin.empty()) groups[{gtin_key(offer.gtin), offer.seller}].push_back(&offer);
  }
  for (const auto& [key, group] : groups) {
    const Offer& first = *group.front();
    if (std::ranges::none_of(group, [&](const Offer* other) { return misuse_barcode(first, *other, lexicon); }))
      continue;
    for (Offer* offer : group) offer->identifier_ambiguous = true;
  }
}

}  // namespace pb::worker
