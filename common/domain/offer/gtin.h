#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pb {

// The digits of a GTIN-8, -12, -13 or -14 whose check digit holds. Spaces and hyphens are ignored.
// An ISBN-10 or UPC-E is converted, and a UPC that lost its leading zero in a spreadsheet gets it back.
std::optional<std::string> parse_gtin(std::string_view text);

// The lengths in which shops store a valid GTIN, the shortest first: a UPC has 12 digits, or 13 with a leading zero.
std::vector<std::string> usual_forms_of_gtin(std::string_view gtin);

// Equal for all lengths of one valid GTIN.
inline std::string_view gtin_key(std::string_view gtin) {
  return gtin.substr(std::min(gtin.find_first_not_of('0'), gtin.size()));
}

}  // namespace pb
