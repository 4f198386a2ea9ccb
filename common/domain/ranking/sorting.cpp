#include "common/domain/ranking/sorting.h"

#include <algorithm>
#include <cmath>

namespace pb::ranking {
namespace {

constexpr double kNoAmount = std::numeric_limits<double>::infinity();
// Amounts that differ by less may be out of order as doubles.
constexpr double kRoughness = 1e-12;

std::optional<MeasureUnit> commonest_unit(const std::vector<Entry*>& entries) {
  std::array<std::size_t, kMeasureUnitNames.all.size()> counts{};
  for (const Entry* entry : entries) {
    if (entry->measure != nullptr) ++counts.at(static_cast<std::size_t>(entry->measure->unit));
  }
  const auto* most = std::ranges::max_element(counts);
  return *most == 0 ? std::nullopt : std::optional(static_cast<MeasureUnit>(most - counts.begin()));
}

// Any assumed tax counts, so that a net price cannot lead for lack of it.
double rough_measure_price(const Entry& entry, const Ranking& ranking) {
  if (entry.measure == nullptr || entry.measure->unit != ranking.measure || !entry.cost) return kNoAmount;
  const auto price = measure_price(entry, ranking.currency);
  if (!price) return kNoAmount;
  const double bought = entry.measure->amount.approximate() * static_cast<double>(entry.cost->line.quantity);
  return price->approximate() + entry.assumed_tax.value_or(Decimal()).approximate() / bought;
}

bool comes_before(const Entry* a, const Entry* b) {
  if (a->reason != b->reason) return a->reason < b->reason;
  const bool is_in_doubt = a->reason == Reason::kDifferentProduct || a->reason == Reason::kUncertainMatch;
  if (is_in_doubt && a->match.score != b->match.score) return a->match.score > b->match.score;
  if (a->rough_measure_price != b->rough_measure_price) return a->rough_measure_price < b->rough_measure_price;
  if (a->rough_total < b->rough_total * (1 - kRoughness)) return true;
  if (b->rough_total < a->rough_total * (1 - kRoughness)) return false;
  if (a->total && b->total && a->ranked_total != b->ranked_total) return a->ranked_total < b->ranked_total;
  if (a->caveats.count() != b->caveats.count()) return a->caveats.count() < b->caveats.count();
  if (a->source != b->source) return a->source->retailer < b->source->retailer;
  return std::tie(a->offer->id, a->offer->title) < std::tie(b->offer->id, b->offer->title);
}

}  // namespace

void sort_ranking(Ranking& ranking, std::vector<Entry*> offers, std::vector<Entry*> others, const Filter& filter) {
  ranking.measure = filter.measure ? filter.measure : commonest_unit(offers);
  std::vector<std::size_t> numbers(ranking.storage->entries.size() + 1);
  std::size_t products = 0;
  const auto arrange = [&](std::vector<Entry*>& entries) {
    for (Entry* entry : entries) {
      entry->rough_total = entry->total ? entry->ranked_total.approximate() : kNoAmount;
      if (filter.sort == Sort::kMeasurePrice) entry->rough_measure_price = rough_measure_price(*entry, ranking);
    }
    std::ranges::sort(entries, comes_before);
    for (Entry* entry : entries) {
      std::size_t& number = numbers.at(entry->product);
      if (number == 0) number = ++products;
      entry->product = number;
    }
    return std::vector<const Entry*>(entries.begin(), entries.end());
  };
  ranking.offers = arrange(offers);
  ranking.product_count = products;
  ranking.others = arrange(others);
}

}  // namespace pb::ranking
