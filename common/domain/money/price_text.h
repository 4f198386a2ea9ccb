#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "common/domain/money/money.h"
#include "common/infra/base/result.h"

// The one reader of prices as retailers write them.
namespace pb {

struct PriceContext {
  // For prices that name none, and to settle "$" or "kr".
  std::optional<Currency> currency;
  // From the retailer's locale or its other prices; 0 if unknown.
  char decimal_mark = 0;
  // What a number without a sign counts, in the currency: 0.01 in a column of pence.
  Decimal worth{1};
};

// What prices have shown of their writer's habits, to settle others such as "1.226".
struct MarkEvidence {
  std::size_t points = 0;
  std::size_t commas = 0;
  // Prices that were read, or refused, for want of a known mark.
  std::size_t unsettled = 0;
  // Prices such as "649", beside which "1.299" is hardly a price with three decimals.
  std::size_t whole_hundreds = 0;

  // The mark that clearly prevails; 0 if none does.
  char decimal_mark() const;
};

struct WrittenPrice {
  // Zero is returned, for shipping. Negative amounts are errors.
  Money money;
  // "From 12.50", "10.00 - 15.00"
  bool is_lowest_of_several = false;
  // It was written like "1.226" and taken for 1226, although it may have three decimals.
  bool is_guessed = false;
  // "12.00 inc VAT" or "10.00 net"; nothing if the text does not say.
  std::optional<bool> tax_included;
  // How many the money buys: "4.80 per 100", "2 for $5".
  std::int64_t quantity = 1;
  // They must be bought together, as in "2 for $5".
  bool is_multibuy = false;
  // "1.20 from 10 pcs"
  std::int64_t min_order = 1;
  // For a price by weight, volume or length, what it buys: "kg", "100 ml".
  std::string measure;
  // Words beside the amount that no list knows.
  std::string unknown_words;
};

Result<WrittenPrice> read_price(std::string_view text, const PriceContext& context, MarkEvidence& evidence);

// For a JSON number, numeric cell or SQL numeric, whose point is always a decimal point.
Result<WrittenPrice> read_numeric_price(std::string_view digits, const PriceContext& context);

}  // namespace pb
