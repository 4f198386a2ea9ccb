#pragma once

#include <optional>
#include <string>
#include <vector>

#include "services/worker/reading/record.h"

namespace pb::worker {

// A column, member or element, and the path that reads it.
struct Column {
  std::string name;
  std::string path;
  // A table's first values in this column, one for each row. Nothing where only the name is known.
  std::optional<std::vector<Cell>> samples;
};

// A column that looks as if it changes what a buyer pays or gets, and is not read.
struct UnreadColumn {
  std::string name;
  // The one that would map it: "fields.surcharge".
  std::string setting;

  bool operator==(const UnreadColumn&) const = default;
};

}  // namespace pb::worker
