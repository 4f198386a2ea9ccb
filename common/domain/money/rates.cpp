#include "common/domain/money/rates.h"

#include <algorithm>

namespace pb {

void Rates::set(Currency currency, const Decimal& per_euro, std::optional<UtcTime> date) {
  std::erase_if(rates_, [&](const Rate& rate) { return rate.currency == currency; });
  rates_.push_back({currency, per_euro, date});
}

std::optional<Conversion> Rates::conversion(Currency from, Currency to) const {
  if (from == to) return Conversion{};
  const Rate* source = find(from);
  const Rate* target = find(to);
  if (source == nullptr || target == nullptr) return std::nullopt;
  const bool both_dated = source->date && target->date;
  return Conversion{source->per_euro, target->per_euro,
                    both_dated ? std::min(source->date, target->date) : std::max(source->date, target->date)};
}

const Rates::Rate* Rates::find(Currency currency) const {
  const auto found = std::ranges::find(rates_, currency, &Rate::currency);
  return found == rates_.end() ? nullptr : &*found;
}

}  // namespace pb
