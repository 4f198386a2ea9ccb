#pragma once

#include <optional>
#include <string_view>

#include "common/domain/money/decimal.h"

namespace pb {

// Digits with the separators that people write between them: "1.299,00", "1 299", "1'299.5", "1,23,456".
struct Numeral {
  // If the numeral is ambiguous, its value when the separator groups thousands.
  Decimal value;
  // The decimal mark that the numeral proves its writer to use; 0 if it proves nothing.
  char proven_mark = 0;
  // The lone separator of a numeral like "1.226", which reads both ways; otherwise 0.
  char ambiguous_mark = 0;

  Decimal value_given(char decimal_mark) const {
    return ambiguous_mark != 0 && ambiguous_mark == decimal_mark ? value.shifted(3) : value;
  }
};

// The length of the numeral that `text` starts with.
std::size_t numeral_length(std::string_view text);

// Nothing if the separators fit no convention.
std::optional<Numeral> read_numeral(std::string_view text);

}  // namespace pb
