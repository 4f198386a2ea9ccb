#pragma once

#include <span>

#include "common/domain/basket/list.h"

namespace pb::basket {

struct TableRow {
  std::size_t number = 0;
  std::vector<std::string> cells;
};

// Whether the cells name a product's column and at least one more column that a list can have.
bool is_list_header(std::span<const std::string> cells);

// Reads a parts list or shopping list by the names of its columns. Every row that is not blank, apart from the header,
// becomes a line or is reported. Nothing if no row is a header.
std::optional<List> read_table_list(std::span<const TableRow> rows);

}  // namespace pb::basket
