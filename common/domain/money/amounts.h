#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/domain/money/money.h"
#include "common/infra/base/result.h"
#include "common/infra/base/text.h"

namespace pb {

// One number in a price's text, with the text between it and its neighbours.
struct Amount {
  std::string numeral;
  std::string_view before;
  std::string_view after;
  // Its currency's sign, which is then no part of `before` or `after`.
  std::string_view sign;
  // Set where the numeral alone does not give the value, as in "125k" or "1万2800".
  std::optional<Decimal> value;

  bool has_cents() const { return numeral.size() > 3 && !is_digit(numeral[numeral.size() - 3]); }
};

// The amounts in folded text, which must outlive them. A percentage is none.
// An error completes a sentence about the text: "has a word of magnitude that…".
Result<std::vector<Amount>> find_amounts(std::string_view folded, std::optional<Currency> expected);

}  // namespace pb
