#include "services/lib/search/csv_row.h"

#include "common/infra/base/text.h"

namespace pb::search {

// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
std::string csv_cell(std::string_view text) {
  std::string safe = tidy(text);
  if (!safe.empty() && contains("=+-@", safe.substr(0, 1))) safe.insert(0, 1, '\'');
  // Where lists are separated by semicolons, a spreadsheet starts a new cell at one.
  for (const char* start : {"=", "+", "-", "@"}) safe = replace_all(safe, cat(';', start), cat(";'", start));
  return safe.find_first_of(",;\"") == std::string::npos ? safe : cat('"', replace_all(safe, "\"", "\"\""), '"');
}

}  // namespace pb::search
