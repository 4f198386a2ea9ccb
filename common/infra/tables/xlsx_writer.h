#pragma once

#include <span>

#include "common/infra/base/result.h"
#include "common/infra/tables/row.h"

namespace pb::tables {

// The bytes of a workbook with one sheet, whose first row stays in view. A cell that is not numeric is always text,
// and never a formula.
Result<std::string> write_xlsx(std::span<const Row> rows);

}  // namespace pb::tables
