#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "common/infra/base/text.h"

namespace pb::tables {

// A value as the source wrote it.
struct Cell {
  std::string text;
  // A JSON number, numeric cell or SQL numeric, whose point is always a decimal point.
  bool numeric = false;
  // What a spreadsheet's format shows beside the number: "£", "kg".
  std::string unit;
};

struct Row {
  std::vector<Cell> cells;
  // Counts from 1.
  std::size_t number = 0;

  bool is_blank() const {
    return std::ranges::all_of(cells, [](const Cell& cell) { return trim(cell.text).empty(); });
  }
};

}  // namespace pb::tables
