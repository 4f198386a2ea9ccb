#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

#include "common/infra/base/limits.h"
#include "common/infra/base/time.h"
#include "common/infra/tables/number_format.h"
#include "common/infra/tables/workbook_formats.h"

namespace pb::tables {
namespace {

// Formatted text comes in runs. The phonetic guide beside them is not part of it.
std::string rich_text(xml::Node holder) {
  std::string text;
  for (const xml::Node child : holder.elements()) {
    if (child.name() == "t") text += child.text();
    if (child.name() == "r") text += child["t"].text();
  }
  return contains(text, "_x000") ? replace_all(replace_all(text, "_x000D_", " "), "_x000A_", " ") : text;
}

// "C7" gives 2.
std::size_t column_of(std::string_view reference) {
  std::size_t number = 0;
  for (const char letter : to_upper(reference.substr(0, 3))) {
    if (is_letter(letter)) number = number * 26 + static_cast<std::size_t>(letter - 'A' + 1);
  }
  return number - 1;
}

std::size_t index_in(std::string_view digits) {
  return static_cast<std::size_t>(parse_integer(trim(digits)).value_or(-1));
}

class Xlsx final : public Workbook {
 public:
  explicit Xlsx(const Package& package) : package_(package) {
    std::map<std::string, std::string, std::less<>> parts;
    for_each_named(package_, "xl/_rels/workbook.xml.rels", "Relationship", [&](xml::Node link) {
      const std::string target = replace_all(link.attribute("Target"), "\\", "/");
      const std::string part = (std::filesystem::path("/xl") / target).lexically_normal().string().substr(1);
      parts.emplace(link.attribute("Id"), part);
      if (link.attribute("Type").ends_with("/sharedStrings")) strings_part_ = part;
      if (link.attribute("Type").ends_with("/styles")) styles_part_ = part;
    });
    for_each_named(package_, "xl/workbook.xml", "workbook", [&](xml::Node book) {
      counts_from_1904_ = is_one_of(book["workbookPr"].attribute("date1904"), {"1", "true"});
      for (const xml::Node sheet : book["sheets"].elements()) {
        const auto part = parts.find(sheet.attribute("id"));
        if (part == parts.end()) continue;
        sheets_.push_back({std::string(sheet.attribute("name")), contains(sheet.attribute("state"), "idden")});
        sheet_parts_.push_back(part->second);
      }
    });
    if (package_.holds(strings_part_))
      for_each_named(package_, strings_part_, "si", [&](xml::Node text) { strings_.push_back(rich_text(text)); });
    if (package_.holds(styles_part_)) read_styles();
  }

  std::string_view format() const override { return "xlsx"; }
  const std::vector<Sheet>& sheets() const override { return sheets_; }

  void for_each_row(std::size_t sheet, const std::function<void(Row&)>& visit) const override {
    Row row;
    for_each_named(package_, sheet_parts_.at(sheet), "row", [&](xml::Node source) {
      const auto stated = parse_integer(source.attribute("r"));
      row.number = stated > 0 ? static_cast<std::size_t>(*stated) : row.number + 1;
      row.cells.clear();
      std::size_t column = SIZE_MAX;
      for (const xml::Node cell : source.elements()) {
        column = cell.has_attribute("r") ? column_of(cell.attribute("r")) : column + 1;
        if (column >= kColumnsMax || !cell.first_child()) continue;
        if (column >= row.cells.size()) row.cells.resize(column + 1);
        row.cells[column] = value_of(cell);
      }
      visit(row);
    });
  }

 private:
  void read_styles() {
    std::map<std::string, NumberFormat, std::less<>> custom;
    for_each_named(package_, styles_part_, "numFmts", [&](xml::Node list) {
      for (const xml::Node format : list.elements())
        custom.emplace(format.attribute("numFmtId"), NumberFormat::of_code(format.attribute("formatCode")));
    });
    for_each_named(package_, styles_part_, "cellXfs", [&](xml::Node list) {
      for (const xml::Node style : list.elements()) {
        const std::string_view id = style.attribute("numFmtId");
        const auto found = custom.find(id);
        styles_.push_back(found == custom.end() ? NumberFormat::built_in(parse_integer(id).value_or(0))
                                                : found->second);
      }
    });
  }

  Cell value_of(xml::Node cell) const {
    static const NumberFormat general;
    const std::size_t style = index_in(cell.attribute("s"));
    const NumberFormat& format = style < styles_.size() ? styles_[style] : general;
    const std::string_view type = cell.attribute("t");
    // A number that is stored as text keeps the currency of its format.
    if (type == "inlineStr") return {rich_text(cell["is"]), false, format.unit};
    std::string text = cell["v"].text();
    if (type == "s") {
      const std::size_t index = index_in(text);
      return {index < strings_.size() ? std::string(clip(strings_[index], 2 * kUrlBytesMax)) : "", false, format.unit};
    }
    if (type == "b") return {text == "1" ? "true" : "false"};
    if (!type.empty() && type != "n") return {std::move(text)};
    Cell number = number_cell(text);
    if (!number.numeric) return number;
    if (format.kind == NumberFormat::Kind::kPercentage) return percentage_cell(text);
    if (format.kind == NumberFormat::Kind::kDate) return date_cell(std::stod(number.text));
    number.unit = format.unit;
    return number;
  }

  // A date is stored as the days since the end of 1899, or since 1904.
  Cell date_cell(double days) const {
    constexpr double kDaysToYear10000 = 2'958'466;
    if (days < 0 || days >= kDaysToYear10000) return {"#NUM!"};
    const double days_since_1970 = days - (counts_from_1904_ ? 24'107 : 25'569);
    const std::string time = format_utc(UtcTime(Seconds(std::llround(days_since_1970 * 86'400))));
    return {time.substr(0, time.ends_with("T00:00:00Z") ? time.find('T') : time.size())};
  }

  const Package& package_;
  std::string strings_part_;
  std::string styles_part_;
  std::vector<Sheet> sheets_;
  std::vector<std::string> sheet_parts_;
  std::vector<std::string> strings_;
  std::vector<NumberFormat> styles_;
  bool counts_from_1904_ = false;
};

}  // namespace

std::unique_ptr<Workbook> open_xlsx(const Package& package) { return std::make_unique<Xlsx>(package); }

}  // namespace pb::tables
