#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "common/infra/tables/package.h"
#include "common/infra/tables/row.h"

namespace pb::tables {

struct Sheet {
  std::string name;
  bool is_hidden = false;
};

// A spreadsheet file of any format, for one thread. Its functions throw ReadError.
// A date comes as ISO 8601 text and a percentage as text such as "20%".
class Workbook {
 public:
  Workbook() = default;
  Workbook(const Workbook&) = delete;
  Workbook& operator=(const Workbook&) = delete;
  virtual ~Workbook() = default;

  // "xlsx", "ods" or "xls"
  virtual std::string_view format() const = 0;
  virtual const std::vector<Sheet>& sheets() const = 0;
  // Visits the rows of the sheet at that position. Empty rows may be left out.
  virtual void for_each_row(std::size_t sheet, const std::function<void(Row&)>& visit) const = 0;

  // The positions of the sheet with the name or number (from 1) `wanted`; if that is empty, of all visible sheets.
  std::vector<std::size_t> find_sheets(const std::string& wanted) const;
};

// Null if the file is no workbook. The package must outlive the result.
std::unique_ptr<Workbook> open_workbook(const Package& package);

}  // namespace pb::tables
