#include "services/worker/index/shortlist.h"

#include <algorithm>
#include <map>

#include "common/domain/matching/fingerprint.h"
#include "common/domain/offer/gtin.h"
#include "common/infra/base/limits.h"
#include "services/worker/index/rough_cost.h"
#include "services/worker/index/row_filter.h"

namespace pb::worker {
namespace {

enum class Tier : std::uint8_t { kMatch, kQualifiedMatch, kSoldOutMatch, kUncertain, kAccessory, kDifferent };

Tier tier_of(const Candidate& candidate) {
  const matching::Match& match = candidate.judgement.match;
  if (match.verdict == matching::Verdict::kUncertain) return Tier::kUncertain;
  if (match.verdict == matching::Verdict::kAccessory) return Tier::kAccessory;
  if (match.verdict == matching::Verdict::kDifferent) return Tier::kDifferent;
  if (!candidate.offer.can_be_bought()) return Tier::kSoldOutMatch;
  return match.ground == matching::Ground::kQualifiedKind ? Tier::kQualifiedMatch : Tier::kMatch;
}

// A candidate's claim to a place in the reply; the least is the strongest.
struct Place {
  Tier tier;
  bool lacks_measure;
  // Its rank among those of its tier, condition and unit of measure.
  std::size_t turn;
  bool by_title;
  double doubt;
  RoughCosts costs;
  std::size_t index;
  std::optional<MeasureUnit> unit;
  auto operator<=>(const Place&) const = default;
};

// `places` must be sorted.
void deal_turns(std::vector<Place>& places, const std::vector<Candidate>& candidates) {
  std::map<std::tuple<Tier, Condition, std::optional<MeasureUnit>>, std::vector<Place*>> groups;
  for (Place& place : places) {
    std::vector<Place*>& group = groups[{place.tier, candidates[place.index].judgement.condition, place.unit}];
    place.turn = group.size();
    group.push_back(&place);
  }
  for (auto& [key, group] : groups) {
    const std::size_t kept = std::min(group.size(), kKeptPerQuantity);
    for (std::size_t probe = 1; probe < kProbedQuantities.size() && std::get<Tier>(key) <= Tier::kQualifiedMatch;
         ++probe) {
      std::ranges::partial_sort(group, group.begin() + static_cast<std::ptrdiff_t>(kept), {},
                                [&](const Place* place) { return std::pair(place->costs[probe], place->turn); });
      for (std::size_t rank = 0; rank < kept; ++rank) group[rank]->turn = std::min(group[rank]->turn, rank);
    }
  }
}

}  // namespace

void shortlist(std::vector<Candidate> candidates, const Filter& filter, UtcTime now, RetailerReply& reply) {
  std::vector<Place> places;
  places.reserve(candidates.size());
  for (const Candidate& candidate : candidates) {
    const Offer& offer = candidate.offer;
    const matching::Match& match = candidate.judgement.match;
    const double doubt = match.is_same_product() ? 0 : -match.score.value_or(0);
    const RoughCosts costs = rough_costs(offer, candidate.judgement.pack_size, offer.sale && offer.sale->runs_at(now));
    Place& place = places.emplace_back(Place{
        tier_of(candidate), false, 0, match.verdict != matching::Verdict::kIdentifier, doubt, costs, places.size()});
    if (filter.sort != Sort::kMeasurePrice) continue;
    const RoughMeasurePrice per_measure(offer);
    place.lacks_measure = !per_measure.counts_for(filter);
    if (place.lacks_measure) continue;
    place.costs.front() = per_measure.price;
    place.unit = per_measure.unit;
  }
  std::sort(places.begin(), places.end());
  if (places.size() > kOffersPerReplyMax) {
    deal_turns(places, candidates);
    std::sort(places.begin(), places.end());
    places.resize(kOffersPerReplyMax);
    reply.truncated = true;
  }
  reply.offers.clear();
  reply.offers.reserve(places.size());
  for (const Place& place : places) reply.offers.push_back(std::move(candidates[place.index].offer));
}

void shorten(const matching::Matcher& matcher, UtcTime now, RetailerReply& reply) {
  std::vector<matching::Judgement> judgements = matching::judge_reply(matcher, reply);
  std::vector<Candidate> candidates;
  candidates.reserve(reply.offers.size());
  for (Offer& offer : reply.offers) candidates.push_back({std::move(offer), std::move(judgements[candidates.size()])});
  shortlist(std::move(candidates), {}, now, reply);
}

bool misuse_barcode(const Offer& a, const Offer& b, const matching::Lexicon& lexicon) {
  // Different sellers word one product differently.
  if (a.seller != b.seller || a.title == b.title || gtin_key(a.gtin) != gtin_key(b.gtin)) return false;
  const matching::Title first(lexicon, a.title, a.brand, a.mpn);
  const matching::Title second(lexicon, b.title, b.brand, b.mpn);
  return matching::names_accessory(first) != matching::names_accessory(second) ||
         !matching::Fingerprint({}, first).same_product(matching::Fingerprint({}, second));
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
