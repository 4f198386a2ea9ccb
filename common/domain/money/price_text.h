#pragma once

#include <optional>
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
};

// What prices have shown of their writer's habits, to settle others such as "1.226".
struct MarkEvidence {
  std::size_t points = 0;
  std::size_t commas = 0;
  // Prices that were read, or refused, for want of a known mark.
  std::size_t unsettled = 0;

  // The mark that clearly prevails; 0 if none does.
  char decimal_mark() const;
};

struct WrittenPrice {
  // Zero is returned, for shipping. Negative amounts are errors.
  Money money;
  // "From 12.50".
  bool is_lowest_of_several = false;
};

Result<WrittenPrice> read_price(std::string_view text, const PriceContext& context, MarkEvidence& evidence);

// For a JSON number, numeric cell or SQL numeric, whose point is always a decimal point.
Result<WrittenPrice> read_numeric_price(std::string_view digits, const PriceContext& context);

}  // namespace pb
