#include "services/worker/sources/price_tiers.h"

#include <algorithm>

#include "common/domain/money/money.h"

namespace pb::worker {
namespace {

// Nothing for an amount so large or fine that multiplying it could overflow.
std::optional<Decimal> tier_amount(const Cell& cell) {
  const auto amount = Decimal::parse(cell.text);
  return amount && *amount < Decimal(1'000'000'000'000) ? std::optional(amount->rounded(4)) : std::nullopt;
}

}  // namespace

void settle_tiers(const config::TierSettings& settings, const config::ListRule& list, const Item& item,
                  Record& record) {
  const auto regular = tier_amount(item.at(settings.regular_price));
  const int digits = Currency::parse(record[Field::kCurrency].text).value_or(kEuro).digits();
  std::size_t index = 0;
  item.for_each(list.list, [&](const Item& tier) {
    if (index == record.breaks.size()) return;
    Cell& cell = record.breaks[index++].price;
    const auto price = tier_amount(cell);
    const auto off = tier_amount(tier.at(settings.amount_off));
    if (!regular || !price || !off) return;
    // The tier and its discount add up to the regular price as it was entered.
    const Decimal entered = *price + *off;
    const Decimal rounding = Decimal(1).shifted(digits);
    if (!entered.is_positive() || (entered <= *regular + rounding && *regular <= entered + rounding)) return;
    cell = {(*price * *regular).divided_by(entered, digits).to_string(), true};
  });

  std::ranges::stable_sort(record.breaks, {}, [](const Record::Listed& tier) { return Decimal::parse(tier.key); });
  std::optional<Decimal> lowest = tier_amount(record[Field::kPrice]);
  std::vector<Record::Listed> kept;
  for (Record::Listed& tier : record.breaks) {
    const auto price = tier_amount(tier.price);
    if (price && lowest && *price >= *lowest) continue;
    if (price && price->is_positive()) lowest = price;
    kept.push_back(std::move(tier));
  }
  record.breaks = std::move(kept);
}

}  // namespace pb::worker
