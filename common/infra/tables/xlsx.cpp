#include <algorithm>
#include <filesystem>
#include <map>

#include "common/infra/base/unicode.h"
#include "services/worker/feed/formats.h"
#include "services/worker/reading/source_error.h"
#include "services/worker/reading/table_reader.h"

namespace pb::worker {
namespace {

constexpr std::size_t kColumnsMax = 16'384;

struct Sheet {
  std::string name;
  std::string part;
  bool hidden = false;
};

void for_each_named(const Package& workbook, const std::string& part, std::string_view name,
                    const std::function<void(xml::Node)>& visit) {
  const auto wanted = [&](std::span<const std::string> names) { return names.back() == name; };
  or_throw(xml::for_each_element(workbook.open(part), "", wanted, visit));
}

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

class Workbook {
 public:
  explicit Workbook(const Package& package) : package_(package) {
    std::map<std::string, std::string, std::less<>> parts;
    std::string strings_part;
    for_each_named(package_, "xl/_rels/workbook.xml.rels", "Relationship", [&](xml::Node link) {
      const std::string part =
          (std::filesystem::path("/xl") / link.attribute("Target")).lexically_normal().string().substr(1);
      parts.emplace(link.attribute("Id"), part);
      if (link.attribute("Type").ends_with("/sharedStrings")) strings_part = part;
    });
    for_each_named(package_, "xl/workbook.xml", "sheet", [&](xml::Node sheet) {
      const auto part = parts.find(sheet.attribute("id"));
      if (part == parts.end()) return;
      sheets_.push_back(
          {std::string(sheet.attribute("name")), part->second, contains(sheet.attribute("state"), "idden")});
    });
    if (has(package_.members(), strings_part)) {
      for_each_named(package_, strings_part, "si", [&](xml::Node text) { strings_.push_back(rich_text(text)); });
    }
  }

  const std::vector<Sheet>& sheets() const { return sheets_; }

  void read(const Sheet& sheet, TableReader& table) const {
    Row row;
    for_each_named(package_, sheet.part, "row", [&](xml::Node source) {
      row.number = static_cast<std::size_t>(parse_integer(source.attribute("r")).value_or(row.number + 1));
      row.cells.clear();
      std::size_t column = SIZE_MAX;
      for (const xml::Node cell : source.elements()) {
        column = cell.has_attribute("r") ? column_of(cell.attribute("r")) : column + 1;
        // A sheet's cells keep their columns, so a note beside the table harms nothing.
        if (column >= (table.has_header() ? table.width() : kColumnsMax)) continue;
        if (column >= row.cells.size()) row.cells.resize(column + 1);
        row.cells[column] = value_of(cell);
      }
      table.add(row);
    });
  }

 private:
  Cell value_of(xml::Node cell) const {
    const std::string_view type = cell.attribute("t");
    if (type == "inlineStr") return {rich_text(cell["is"])};
    std::string text = cell["v"].text();
    if (type == "s") {
      const auto index = static_cast<std::size_t>(parse_integer(trim(text)).value_or(-1));
      return {index < strings_.size() ? std::string(clip(strings_[index], 2 * kUrlBytesMax)) : ""};
    }
    if (type == "b") return {text == "1" ? "true" : "false"};
    // A barcode may be stored as 4.006381333931E12, with all its digits.
    const auto number = type.empty() || type == "n" ? Decimal::parse(trim(text)) : std::nullopt;
    return number ? Cell{number->rounded(9).to_string(), true} : Cell{std::move(text)};
  }

  const Package& package_;
  std::vector<Sheet> sheets_;
  std::vector<std::string> strings_;
};

std::vector<Sheet> choose_sheets(std::vector<Sheet> sheets, const std::string& wanted) {
  if (wanted.empty()) {
    std::erase_if(sheets, [](const Sheet& sheet) { return sheet.hidden; });
    return sheets;
  }
  std::vector<std::string> names;
  for (const Sheet& sheet : sheets) {
    if (fold(trim(sheet.name)) == fold(trim(wanted))) return {sheet};
    names.push_back(quote(sheet.name));
  }
  const auto index = static_cast<std::size_t>(parse_integer(wanted).value_or(0) - 1);
  if (index < sheets.size()) return {sheets[index]};
  throw SourceError(cat("it has no `sheet` ", quote(wanted), ". The sheets are ", join(names, ", ")));
}

}  // namespace

void read_xlsx(const Package& workbook, const std::string& sheet, OfferReader& offers) {
  const Workbook book(workbook);
  std::vector<std::string> complaints;
  for (const Sheet& each : choose_sheets(book.sheets(), sheet)) {
    offers.notes().format = "xlsx, sheet " + quote(each.name);
    TableReader table(offers, "row");
    try {
      book.read(each, table);
      table.finish();
      return;
    } catch (const SourceError& error) {
      // A cover sheet may come first, but a doubt about the price must be settled by the user.
      if (table.has_header() || contains(error.what(), "could be the price")) throw;
      complaints.push_back(cat("sheet ", quote(each.name), ": ", error.what()));
    }
  }
  throw SourceError(complaints.empty() ? "it has no visible sheet" : join(complaints, "; "));
}

}  // namespace pb::worker
