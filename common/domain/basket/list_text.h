#pragma once

#include <span>

#include "common/domain/basket/list.h"

namespace pb::basket {

struct TextRow {
  std::size_t number = 0;
  std::string_view text;
};

// Reads a list as people type it, with one thing in each row: "2 x milk 2l", "butter, 500 g", "330R 0402 12pcs". Every
// row that is not blank becomes a line or is reported.
List read_text_list(std::span<const TextRow> rows);

}  // namespace pb::basket
