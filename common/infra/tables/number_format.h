#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pb::tables {

// What an Excel format says about the number in a cell.
struct NumberFormat {
  enum class Kind : std::uint8_t { kNumber, kPercentage, kDate };

  Kind kind = Kind::kNumber;
  // The text shown beside the number: "£" for `[$£-809]#,##0.00`.
  std::string unit;

  static NumberFormat of_code(std::string_view code);
  // One that files name by its number alone. Those for money show the reader's own currency, and so name none.
  static NumberFormat built_in(std::int64_t id);
};

}  // namespace pb::tables
