#include "common/domain/ranking/rank.h"

#include <stdexcept>

#include "common/domain/ranking/suspicion.h"
#include "common/infra/base/text.h"

namespace pb::ranking {
namespace {

constexpr auto kRateAgeMax = std::chrono::days(7);

Currency currency_of(std::span<const std::vector<Appraisal>> replies, const BuyerOptions& buyer) {
  if (buyer.currency) return *buyer.currency;
  std::optional<Currency> shared;
  for (const auto& reply : replies) {
    for (const Appraisal& appraisal : reply) {
      if (shared && *shared != appraisal.offer.currency) return kUsDollar;
      shared = appraisal.offer.currency;
    }
  }
  return shared.value_or(kUsDollar);
}

Entry convert(const Appraisal& appraisal, const matching::Match& match, Currency currency, const BuyerOptions& buyer,
              const Rates& rates) {
  Entry entry{.appraisal = &appraisal, .match = match, .reason = appraisal.reason};
  if (match.verdict == matching::Verdict::kDifferent) entry.reason = Reason::kDifferentProduct;
  if (match.verdict == matching::Verdict::kAccessory) entry.reason = Reason::kAccessory;
  if (match.verdict == matching::Verdict::kUncertain) entry.reason = Reason::kUncertainMatch;
  const auto set_aside = [&](Reason reason) { entry.reason = entry.reason.value_or(reason); };
  if (appraisal.offer.currency != currency) {
    entry.conversion = rates.conversion(appraisal.offer.currency, currency);
    if (!entry.conversion) {
      set_aside(Reason::kNoExchangeRate);
      return entry;
    }
    const auto& date = entry.conversion->date;
    entry.stale_rate = date && std::chrono::floor<std::chrono::days>(buyer.time) - *date > kRateAgeMax;
  }
  try {
    if (appraisal.cost) {
      const Decimal sum = appraisal.cost->sum();
      entry.total = entry.conversion ? entry.conversion->apply(sum, currency.digits()) : sum.rounded(currency.digits());
    }
  } catch (const std::overflow_error&) {
    set_aside(Reason::kSuspectPrice);
  }
  for (const Caveat caveat : buyer.exclude_caveats) {
    if (has(entry.caveats(), caveat)) set_aside(Reason::kCaveat);
  }
  return entry;
}

bool comes_before(const Entry* a, const Entry* b) {
  if (a->reason != b->reason) return a->reason < b->reason;
  const Appraisal& x = *a->appraisal;
  const Appraisal& y = *b->appraisal;
  if (a->reason == Reason::kDifferentProduct && x.match.score != y.match.score) return x.match.score > y.match.score;
  if (a->total != b->total) return a->total && (!b->total || *a->total < *b->total);
  const std::size_t x_caveats = x.caveats.size() + (a->stale_rate ? 1 : 0);
  const std::size_t y_caveats = y.caveats.size() + (b->stale_rate ? 1 : 0);
  return std::tie(x_caveats, x.retailer, x.offer.id, x.offer.title) <
         std::tie(y_caveats, y.retailer, y.offer.id, y.offer.title);
}

// An offer joins the first group all of whose members it agrees with, so a vague title cannot link two products.
void number_products(Ranking& ranking) {
  std::vector<std::vector<const Appraisal*>> groups;
  for (auto* list : {&ranking.offers, &ranking.others}) {
    for (Entry& entry : *list) {
      const Appraisal& appraisal = *entry.appraisal;
      const auto agrees = [&](const Appraisal* member) {
        return member->match.is_same_product() == appraisal.match.is_same_product() &&
               member->fingerprint.same_product(appraisal.fingerprint);
      };
      auto group =
          std::ranges::find_if(groups, [&](const auto& members) { return std::ranges::all_of(members, agrees); });
      if (group == groups.end()) group = groups.emplace(groups.end());
      group->push_back(&appraisal);
      entry.product = static_cast<std::size_t>(group - groups.begin()) + 1;
    }
  }
}

}  // namespace

std::vector<Caveat> Entry::caveats() const {
  std::vector<Caveat> all = appraisal->caveats;
  if (stale_rate) all.push_back(Caveat::kStaleRate);
  return all;
}

Ranking rank(std::span<const std::vector<Appraisal>> replies, const BuyerOptions& buyer, const Rates& rates,
             const matching::Matcher& matcher) {
  Ranking ranking{.currency = currency_of(replies, buyer)};
  std::size_t count = 0;
  for (const auto& reply : replies) count += reply.size();
  std::vector<Entry> entries;
  entries.reserve(count);
  std::vector<const matching::Judgement*> judgements;
  for (const auto& reply : replies) {
    for (const Appraisal& appraisal : reply) judgements.push_back(&appraisal);
  }
  const std::vector<matching::Match> matches = matching::settle_matches(matcher, judgements);
  for (const auto& reply : replies) {
    for (const Appraisal& appraisal : reply)
      entries.push_back(convert(appraisal, matches[entries.size()], ranking.currency, buyer, rates));
  }
  std::vector<Entry*> candidates;
  std::vector<Entry*> others;
  for (Entry& entry : entries) (entry.reason ? others : candidates).push_back(&entry);

  std::ranges::sort(candidates, comes_before);
  const Suspicion suspicion(entries, matcher.is_specific());
  ranking.offers.reserve(std::min(buyer.limit, candidates.size()));
  for (Entry* entry : candidates) {
    if (ranking.offers.size() == buyer.limit) break;
    if (suspicion.falls_on(*entry)) {
      entry->reason = Reason::kSuspectPrice;
      others.push_back(entry);
    } else {
      ranking.offers.push_back(*entry);
    }
  }
  ranking.other_count = others.size();
  ranking.offer_count = count - others.size();
  const auto shown = others.begin() + static_cast<std::ptrdiff_t>(std::min(buyer.limit, others.size()));
  std::ranges::partial_sort(others, shown, comes_before);
  std::transform(others.begin(), shown, std::back_inserter(ranking.others), [](const Entry* entry) { return *entry; });
  number_products(ranking);
  return ranking;
}

}  // namespace pb::ranking
