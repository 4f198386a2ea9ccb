#pragma once

#include <string>
#include <string_view>

namespace pb::search {

// A cell of a CSV file, written so that a spreadsheet never runs it as a formula.
std::string csv_cell(std::string_view text);

// A row of such cells, with its line ending.
template <typename Cells>
std::string csv_row(const Cells& cells) {
  std::string row;
  for (const auto& text : cells) row.append(csv_cell(text)).push_back(',');
  if (!row.empty()) row.pop_back();
  return row + "\r\n";
}

}  // namespace pb::search
