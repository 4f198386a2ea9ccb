#include "common/domain/ranking/result_basis.h"

#include <map>

#include "common/domain/money/country_currency.h"

namespace pb::ranking {
namespace {

// Counts each retailer once for each thing that it names. One retailer's entries lie together.
template <typename Key>
class Votes {
 public:
  struct Count {
    std::size_t retailers = 0;
    const JudgedReply* last = nullptr;
    Currency currency = kUsDollar;
  };

  void add(Key key, const Entry& entry) {
    Count& count = counts[key];
    if (count.last != entry.source) count = {count.retailers + 1, entry.source, entry.offer->currency};
  }

  std::map<Key, Count> counts;
};

// Offers nearer to winning have the say. Lower is nearer.
int distance_from_winning(const Entry& entry) {
  if (entry.match.is_same_product()) return !entry.reason || entry.reason == Reason::kNoExchangeRate ? 0 : 1;
  return entry.match.verdict == matching::Verdict::kUncertain ? 2 : 3;
}

template <typename Visit>
void visit_nearest(std::span<const Entry> entries, const Visit& visit) {
  int nearest = std::numeric_limits<int>::max();
  for (const Entry& entry : entries) nearest = std::min(nearest, distance_from_winning(entry));
  for (const Entry& entry : entries) {
    if (distance_from_winning(entry) == nearest) visit(entry);
  }
}

}  // namespace

std::string commonest_country(std::span<const Entry> entries) {
  Votes<std::string_view> votes;
  const JudgedReply* last = nullptr;
  visit_nearest(entries, [&](const Entry& entry) {
    for (const ShippingRate& rate : entry.offer->shipping) {
      if (!rate.country.empty() && !rate.excluded) votes.add(rate.country, entry);
    }
    if (std::exchange(last, entry.source) == entry.source) return;
    const Terms& terms = entry.source->reply.terms;
    for (const std::string& country : terms.ships_to) votes.add(country, entry);
    for (const auto& [country, cost] : terms.shipping_by_country) votes.add(country, entry);
  });
  if (votes.counts.empty()) return {};
  // Of countries that are named equally often, a shop's home is the one that uses its currency.
  return std::string(std::ranges::max_element(votes.counts, {}, [](const auto& named) {
                       return std::pair(named.second.retailers,
                                        currency_of_country(named.first) == named.second.currency);
                     })->first);
}

CurrencyChoice choose_currency(std::span<const Entry> entries, const BuyerOptions& buyer, const Rates& rates) {
  if (buyer.currency) return {*buyer.currency};
  Votes<std::string_view> votes;
  visit_nearest(entries, [&](const Entry& entry) { votes.add(entry.offer->currency.code(), entry); });
  const auto& counts = votes.counts;
  if (counts.empty()) return {buyer.fallback_currency};
  if (counts.size() == 1) return {counts.begin()->second.currency};

  const auto converts_to = [&](Currency currency) {
    return
        [&rates, currency](const auto& named) { return rates.conversion(named.second.currency, currency).has_value(); };
  };
  const auto national = currency_of_country(buyer.country);
  if (national && std::ranges::all_of(counts, converts_to(*national))) return {*national};
  const auto& most =
      std::ranges::max_element(counts, {}, [&](const auto& named) {
        return std::pair(named.second.retailers, std::ranges::count_if(counts, converts_to(named.second.currency)));
      })->second;
  return {most.currency, std::ranges::any_of(counts, [&](const auto& named) {
            return named.second.retailers == most.retailers && !converts_to(most.currency)(named);
          })};
}

}  // namespace pb::ranking
