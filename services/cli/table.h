#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pb::cli {

// Without the characters that could steer a terminal or turn the line around.
std::string printable(std::string_view text);

// Aligned columns for a terminal. A column that is empty in every row is left out.
class Table {
 public:
  struct Column {
    std::string heading;
    bool aligns_right = false;
    // Longer cells are cut short.
    std::size_t width_max = SIZE_MAX;
  };

  explicit Table(std::vector<Column> columns) : columns_(std::move(columns)), widths_(columns_.size()) {}

  // One cell for each column.
  void add(std::vector<std::string> cells);
  // Nothing if there is no row.
  std::string render() const;

 private:
  std::vector<Column> columns_;
  std::vector<std::size_t> widths_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace pb::cli
