#include "services/lib/basket/list_file.h"

#include "common/domain/basket/list_table.h"
#include "common/domain/basket/list_text.h"
#include "common/infra/base/encoding.h"
#include "common/infra/base/limits.h"
#include "common/infra/runtime/memory_file.h"
#include "common/infra/tables/csv.h"
#include "common/infra/tables/workbook.h"

namespace pb::basket {
namespace {

// With headings and notes, and room for a list that gives its parts twice.
constexpr std::size_t kListRowsMax = 5 * kBasketLinesMax;
// Of a sheet's cells together. A small workbook can unpack to far more.
constexpr std::size_t kSheetBytesMax = 16 * kMiB;
constexpr std::size_t kSheetsMax = 20;
// A row without a header can hold a product, a count and an amount.
constexpr std::size_t kCellsWithoutHeaderMax = 3;

[[noreturn]] void refuse_length() { throw ReadError(cat("it has more than ", kBasketLinesMax, " lines")); }

std::vector<std::string> texts_of(const tables::Row& row) {
  std::vector<std::string> texts;
  texts.reserve(row.cells.size());
  for (const tables::Cell& cell : row.cells)
    texts.push_back(cell.unit.empty() ? cell.text : cat(cell.text, ' ', cell.unit));
  while (!texts.empty() && trim(texts.back()).empty()) texts.pop_back();
  return texts;
}

struct Rows {
  std::vector<TableRow> all;
  std::size_t bytes = 0;

  void add(const tables::Row& row) {
    if (row.is_blank()) return;
    if (all.size() == kListRowsMax) refuse_length();
    for (const std::string& text : all.emplace_back(TableRow{row.number, texts_of(row)}).cells)
      bytes += text.size() + sizeof(std::string);
    if (bytes > kSheetBytesMax) throw ReadError(cat("its cells hold more than ", kSheetBytesMax / kMiB, " MiB"));
  }
};

List read_without_header(const std::vector<TableRow>& rows) {
  std::vector<std::string> texts;
  texts.reserve(rows.size());
  std::vector<TextRow> lines;
  for (const TableRow& row : rows) {
    const auto filled = std::ranges::count_if(row.cells, [](const std::string& cell) { return !trim(cell).empty(); });
    if (static_cast<std::size_t>(filled) > kCellsWithoutHeaderMax) {
      throw ReadError("no row names its columns; it needs a header with Name, Description, MPN or GTIN, and Quantity");
    }
    lines.push_back({row.number, texts.emplace_back(join(row.cells, "\t"))});
  }
  return read_text_list(lines);
}

bool has_same_lines(const List& a, const List& b) {
  return std::ranges::equal(a.lines, b.lines, [](const ListLine& one, const ListLine& other) {
    return one.wanted == other.wanted && one.quantity == other.quantity;
  });
}

// Only one sheet is read, since another so often repeats it: the first that has a header, else the first.
List read_workbook(const tables::Workbook& workbook) {
  struct Sheet {
    std::string name;
    Rows rows;
    std::optional<List> list;
  };
  std::vector<Sheet> sheets;
  const std::vector<std::size_t> visible = workbook.find_sheets("");
  if (visible.size() > kSheetsMax) throw ReadError(cat("it has more than ", kSheetsMax, " sheets"));
  for (const std::size_t position : visible) {
    Sheet sheet{workbook.sheets()[position].name};
    workbook.for_each_row(position, [&](const tables::Row& row) { sheet.rows.add(row); });
    if (sheet.rows.all.empty()) continue;
    sheet.list = read_table_list(sheet.rows.all);
    if (!sheets.empty()) sheet.rows = {};
    sheets.push_back(std::move(sheet));
  }
  if (sheets.empty()) return {};
  auto chosen =
      std::ranges::find_if(sheets, [](const Sheet& sheet) { return sheet.list && !sheet.list->lines.empty(); });
  if (chosen == sheets.end()) chosen = sheets.begin();
  List list = chosen->list ? *chosen->list : read_without_header(chosen->rows.all);
  for (const Sheet& other : sheets) {
    if (&other == &*chosen) continue;
    const bool repeats = other.list && has_same_lines(*other.list, list);
    list.skipped.push_back(
        {0, "sheet " + quote(other.name),
         cat(repeats ? "it repeats the sheet " : "only one sheet is read, and that is ", quote(chosen->name)),
         !repeats});
  }
  return list;
}

List read_plain_text(std::string_view text) {
  std::vector<TextRow> rows;
  std::size_t filled = 0;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const bool is_blank = trim(text.substr(0, end)).empty();
    if (!is_blank && ++filled > kListRowsMax) refuse_length();
    if (!is_blank || (!rows.empty() && !trim(rows.back().text).empty())) rows.push_back({number, text.substr(0, end)});
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
  }
  return read_text_list(rows);
}

List read_text(std::string_view text, bool is_csv) {
  Stream stream(read_from(text));
  const char separator =
      tables::find_separator(stream, [](const tables::Row& row) { return is_list_header(texts_of(row)); });
  Rows rows;
  std::optional<std::size_t> unclosed;
  tables::for_each_csv_row(stream, separator, [&](const tables::Row& row, tables::RowEnd end) {
    rows.add(row);
    if (end == tables::RowEnd::kEndOfFileInQuotation) unclosed = row.number;
  });
  // Under a lone heading such as "Item", typed lines have commas of their own.
  const auto is_header = [](const TableRow& row) { return is_list_header(row.cells); };
  const bool is_table = is_csv || std::ranges::any_of(rows.all, is_header);
  if (!is_table) return read_plain_text(text);
  if (unclosed) throw ReadError(cat("a quotation mark in line ", *unclosed, " is never closed"));
  auto list = read_table_list(rows.all);
  return list ? std::move(*list) : read_without_header(rows.all);
}

std::string charset_of(std::string_view content_type) {
  for (const std::string_view part : split_any(content_type, ";")) {
    if (to_lower(part).starts_with("charset=")) return replace_all(part.substr(part.find('=') + 1), "\"", "");
  }
  return {};
}

List read_any(std::string_view bytes, std::string_view content_type) {
  if (bytes.starts_with("%PDF")) throw ReadError("it is a PDF; send text, CSV or a workbook");
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    const MemoryFile file(bytes);
    const tables::Package package(file.path());
    const auto workbook = tables::open_workbook(package);
    if (!workbook) throw ReadError("it is a zip file, but no workbook");
    return read_workbook(*workbook);
  }
  const Result<std::string> text = decode_text(bytes, charset_of(content_type));
  if (!text) throw ReadError(text.error().message + "; save it as UTF-8, or name its charset in the content type");
  if (text->find('\0') != std::string::npos) throw ReadError("it is no text; send text, CSV or a workbook");
  const std::string type = to_lower(content_type);
  return read_text(*text, contains(type, "csv") || contains(type, "separated-values"));
}

}  // namespace

Result<List> read_list_file(std::string_view bytes, std::string_view content_type) {
  try {
    List list = read_any(bytes, content_type);
    if (list.lines.size() > kBasketLinesMax) refuse_length();
    return list;
  } catch (const ReadError& error) {
    return Error{cat("the list cannot be read: ", error.what())};
  }
}

}  // namespace pb::basket
