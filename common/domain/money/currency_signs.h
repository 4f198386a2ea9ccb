#pragma once

#include <optional>
#include <string_view>

#include "common/domain/money/money.h"
#include "common/infra/base/result.h"

namespace pb {

// The currency sign, word or code that folded text starts or ends with ("€", "r$", "zl", "chf"); empty if none.
// `expected` is recognised even where its code is also a word, as ALL, PEN and TRY are.
std::string_view leading_currency_sign(std::string_view folded, std::optional<Currency> expected);
std::string_view trailing_currency_sign(std::string_view folded, std::optional<Currency> expected);

// What amounts are counted in: a currency, or a part or multiple of it, such as pence or toman.
struct Denomination {
  Currency currency;
  // What one of it is worth in the currency.
  Decimal worth{1};
};

// What a code or sign means. `expected` settles one that several currencies share, such as "$" or "kr".
// A word of magnitude may come first, or stand alone: "万円", "thousand".
Result<Denomination> denomination_of_sign(std::string_view sign, std::optional<Currency> expected);

}  // namespace pb
