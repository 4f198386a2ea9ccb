#include "common/infra/tables/csv.h"
#include "services/worker/feed/formats.h"
#include "services/worker/reading/source_error.h"
#include "services/worker/reading/table_reader.h"

namespace pb::worker {

void read_csv(Stream& text, OfferReader& offers) {
  TableReader table(offers, "line");
  const char separator = tables::find_separator(text, [&](const Row& row) { return table.is_header(row); });
  offers.notes().format = separator == '\t' ? "TSV" : "CSV";
  tables::for_each_csv_row(text, separator, [&](const Row& row, tables::RowEnd end) {
    if (end == tables::RowEnd::kLineEnding) return table.add(row);
    table.add_unended(row, end == tables::RowEnd::kEndOfFileInQuotation);
  });
  table.finish();
}

void read_workbook(const tables::Workbook& workbook, const std::string& sheet, OfferReader& offers) {
  std::vector<std::string> complaints;
  for (const std::size_t position : workbook.find_sheets(sheet)) {
    const std::string name = quote(workbook.sheets()[position].name);
    offers.notes().format = cat(workbook.format(), ", sheet ", name);
    TableReader table(offers, "row");
    try {
      workbook.for_each_row(position, [&](Row& row) {
        // A sheet's cells keep their columns, so a note beside the table harms nothing.
        if (table.has_header()) row.cells.resize(table.width());
        table.add(row);
      });
      table.finish();
      return;
    } catch (const SourceError& error) {
      // A cover sheet may come first.
      if (table.has_header()) throw;
      complaints.push_back(cat("sheet ", name, ": ", error.what()));
    }
  }
  throw SourceError(complaints.empty() ? "it has no visible sheet" : join(complaints, "; "));
}

}  // namespace pb::worker
