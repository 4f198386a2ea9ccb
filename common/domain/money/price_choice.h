#pragma once

#include <optional>
#include <string_view>

#include "common/domain/money/amounts.h"
#include "common/domain/money/price_text.h"

namespace pb {

struct ChosenPrice {
  Amount amount;
  // What the words around the amount say of it. The money is not yet set.
  WrittenPrice price;
};

// Picks the amount that a buyer pays out of folded text such as "was €30, now €20".
// An error completes a sentence about the text: "is not a price".
Result<ChosenPrice> choose_price(std::string_view folded, std::optional<Currency> expected);

}  // namespace pb
