#pragma once

#include "common/domain/basket/list.h"
#include "common/infra/base/result.h"

namespace pb::basket {

// A count, or else an amount.
struct HowMuch {
  std::int64_t quantity = 1;
  std::string amount_text;
  std::optional<Measure> amount;

  // Multiplies the line's quantity, and sets its amount.
  void apply_to(ListLine& line) const;
};

// Reads "3", "3.0", "3x", "x 3", "3 pcs" or "500 g". Nothing if the text is no such thing, and an error if it is a
// count that cannot be used, such as "1.5" or "1.000". A count may be zero.
std::optional<Result<HowMuch>> read_how_much(std::string_view text);

// The text without a sign of multiplication at its start, if it has one.
std::optional<std::string_view> after_times_sign(std::string_view text);

}  // namespace pb::basket
