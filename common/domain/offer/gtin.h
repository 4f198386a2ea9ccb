#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pb {

// The digits of a GTIN-8, -12, -13 or -14 whose check digit holds. Spaces and hyphens are ignored.
// An ISBN-10 or UPC-E is converted, and a UPC that lost its leading zero in a spreadsheet gets it back.
std::optional<std::string> parse_gtin(std::string_view text);

// Equal for all lengths of one valid GTIN.
inline std::string_view gtin_key(std::string_view gtin) {
  return gtin.substr(std::min(gtin.find_first_not_of('0'), gtin.size()));
}

}  // namespace pb
