#include <set>

#include "common/infra/base/limits.h"
#include "common/infra/tables/workbook_formats.h"

namespace pb::tables {
namespace {

constexpr const char* kOdsContent = "content.xml";
// A file may claim that a row or cell is repeated a million times.
constexpr std::size_t kRepeatedRowsMax = 100;

std::size_t repeats_of(xml::Node node, std::string_view attribute) {
  return static_cast<std::size_t>(
      std::clamp<std::int64_t>(parse_integer(node.attribute(attribute)).value_or(1), 1, kQuantityMax));
}

// A row may stand in a group of rows.
xml::Node table_of(xml::Node row) {
  while (row && row.name() != "table") row = row.parent();
  return row;
}

// The cell's paragraphs, without its comment.
std::string shown_text(xml::Node cell) {
  std::string text;
  for (const xml::Node paragraph : cell.elements()) {
    if (paragraph.name() != "p") continue;
    if (!text.empty()) text += '\n';
    paragraph.walk([&](xml::Node node) {
      text += is_one_of(node.name(), {"s", "tab", "line-break"}) ? " " : node.own_text();
      return true;
    });
  }
  return std::string(clip(text, 2 * kUrlBytesMax));
}

// What is shown before and after the digits.
std::string unit_in(std::string_view shown) {
  constexpr std::string_view kDigits = "0123456789";
  const std::size_t first = shown.find_first_of(kDigits);
  if (first == std::string::npos) return {};
  return tidy(cat(shown.substr(0, first), ' ', shown.substr(shown.find_last_of(kDigits) + 1)));
}

Cell ods_cell(xml::Node cell) {
  const std::string_view type = cell.attribute("value-type");
  if (type == "percentage") return percentage_cell(cell.attribute("value"));
  if (type == "date" || type == "boolean") return {std::string(cell.attribute(cat(type, "-value")))};
  if (type != "float" && type != "currency") return {shown_text(cell)};
  Cell number = number_cell(cell.attribute("value"));
  number.unit = cell.has_attribute("currency") ? std::string(cell.attribute("currency")) : unit_in(shown_text(cell));
  return number;
}

class Ods final : public Workbook {
 public:
  explicit Ods(const Package& package) : package_(package) {
    std::set<std::string, std::less<>> hiding_styles;
    const auto wanted = [](std::span<const std::string> names) {
      return names.back() == "table-properties" || names.back() == "table-row";
    };
    const auto read = xml::for_each_element(package_.open(kOdsContent), "", wanted, [&](xml::Node node) {
      if (node.attribute("display") == "false") hiding_styles.emplace(node.parent().attribute("name"));
      const xml::Node table = table_of(node);
      if (!table || (!sheets_.empty() && sheets_.back().name == table.attribute("name"))) return;
      sheets_.push_back({std::string(table.attribute("name")), hiding_styles.contains(table.attribute("style-name"))});
    });
    if (!read) throw ReadError(read.error().message);
  }

  std::string_view format() const override { return "ods"; }
  const std::vector<Sheet>& sheets() const override { return sheets_; }

  void for_each_row(std::size_t sheet, const std::function<void(Row&)>& visit) const override {
    std::size_t rows_above = 0;
    for_each_named(package_, kOdsContent, "table-row", [&](xml::Node source) {
      if (table_of(source).attribute("name") != sheets_.at(sheet).name) return;
      const std::vector<Cell> cells = cells_of(source);
      const std::size_t repeats = repeats_of(source, "number-rows-repeated");
      for (std::size_t copy = 1; copy <= std::min(repeats, kRepeatedRowsMax) && !cells.empty(); ++copy) {
        Row row{cells, rows_above + copy};
        visit(row);
      }
      rows_above += repeats;
    });
  }

 private:
  static std::vector<Cell> cells_of(xml::Node row) {
    std::vector<Cell> cells;
    std::size_t column = 0;
    for (const xml::Node source : row.elements()) {
      const std::size_t end = std::min(column + repeats_of(source, "number-columns-repeated"), kColumnsMax);
      if (const Cell cell = ods_cell(source); !cell.text.empty()) {
        cells.resize(column);
        cells.resize(end, cell);
      }
      column = end;
    }
    return cells;
  }

  const Package& package_;
  std::vector<Sheet> sheets_;
};

}  // namespace

std::unique_ptr<Workbook> open_ods(const Package& package) { return std::make_unique<Ods>(package); }

}  // namespace pb::tables
