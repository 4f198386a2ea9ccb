#pragma once

#include <optional>
#include <vector>

#include "common/domain/money/money.h"
#include "common/infra/base/time.h"

namespace pb {

// How one currency turns into another. The two rates stay apart, so that a total is rounded only once.
struct Conversion {
  Decimal from_per_euro{1};
  Decimal to_per_euro{1};
  // Of the older rate; nothing if both were set by the user.
  std::optional<UtcTime> date;

  Decimal apply(const Decimal& amount, int decimals) const {
    return (amount * to_per_euro).divided_by(from_per_euro, decimals);
  }
};

// Exchange rates, in units per euro.
class Rates {
 public:
  // The rate must be positive. It replaces any earlier one.
  void set(Currency currency, const Decimal& per_euro, std::optional<UtcTime> date);

  std::optional<Conversion> conversion(Currency from, Currency to) const;

 private:
  struct Rate {
    Currency currency;
    Decimal per_euro;
    std::optional<UtcTime> date;
  };

  const Rate* find(Currency currency) const;

  std::vector<Rate> rates_ = {{kEuro, Decimal(1), std::nullopt}};
};

}  // namespace pb
