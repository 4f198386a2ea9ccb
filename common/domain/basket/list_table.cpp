#include "common/domain/basket/list_table.h"

#include <array>
#include <map>
#include <set>

#include "common/domain/basket/designators.h"
#include "common/domain/basket/how_much.h"
#include "common/domain/basket/list_words.h"
#include "common/domain/offer/gtin.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb::basket {
namespace {

using enum Word;

constexpr std::size_t kRowsAboveListMax = 50;

// Where each kind of column is. A kind may come several times.
class Columns {
 public:
  explicit Columns(std::span<const std::string> header) {
    for (std::size_t at = 0; at < header.size(); ++at) {
      if (const auto kind = column_named(header[at])) by_kind_.at(static_cast<std::size_t>(*kind)).push_back(at);
    }
  }

  const std::vector<std::size_t>& of(Word kind) const { return by_kind_.at(static_cast<std::size_t>(kind)); }
  bool has(Word kind) const { return !of(kind).empty(); }
  auto kinds() const {
    return std::ranges::count_if(by_kind_, [](const auto& each) { return !each.empty(); });
  }
  bool name_product() const {
    return has(kMpnColumn) || has(kGtinColumn) || has(kNameColumn) || has(kValueColumn) || has(kDescriptionColumn) ||
           has(kLibraryColumn);
  }

 private:
  std::array<std::vector<std::size_t>, kColumnKinds> by_kind_;
};

// "0402" for "Resistor_SMD:R_0402_1005Metric" or "C0402". Shops name no other footprint as a layout program does.
std::string_view chip_size_in(std::string_view footprint) {
  for (const std::string_view size : {"0201", "0402", "0603", "0805", "1206", "1210", "1812", "2010", "2512"}) {
    const std::size_t at = footprint.find(size);
    if (at == std::string_view::npos || (at > 0 && is_digit(footprint[at - 1]))) continue;
    const std::string_view after = footprint.substr(at + size.size());
    if (after.empty() || (!is_digit(after.front()) && !after.starts_with("Metric"))) return size;
  }
  return {};
}

bool lost_digits(std::string_view code) {
  const std::size_t exponent = code.find("E+");
  return exponent != std::string_view::npos && all_digits(code.substr(exponent + 2)) && is_digit(code.front());
}

std::vector<std::string_view> filled_cells(const TableRow& row) {
  std::vector<std::string_view> cells;
  for (const std::string& cell : row.cells) {
    if (!trim(cell).empty()) cells.push_back(trim(cell));
  }
  return cells;
}

class TableReader {
 public:
  explicit TableReader(const TableRow& header) : columns_(header.cells) {}

  List read(std::span<const TableRow> above, std::span<const TableRow> rows) {
    for (const TableRow& row : above) {
      if (!filled_cells(row).empty()) skip(row, "it stands above the header", false);
    }
    for (const TableRow& row : rows) {
      if (const std::string library = cell(row, kLibraryColumn); !library.empty())
        values_by_library_[library].insert(cell(row, kValueColumn));
    }
    for (const TableRow& row : rows) read_row(row);
    return std::move(list_);
  }

 private:
  void skip(const TableRow& row, std::string reason, bool is_fault) {
    list_.skipped.push_back(
        {row.number, tidy(clip(join(filled_cells(row), ", "), kNameBytesMax)), std::move(reason), is_fault});
  }

  // Empty where the cell only says that there is nothing.
  static std::string cell_at(const TableRow& row, std::size_t at) {
    std::string text = at < row.cells.size() ? tidy(row.cells[at]) : "";
    // A spreadsheet keeps a code as text if it is written '0402 or ="0402".
    if (text.starts_with("=\"") && text.ends_with('"') && text.size() > 2) text = text.substr(2, text.size() - 3);
    if (text.starts_with('\'') && text.size() > 1 && !is_letter(text[1])) text.erase(0, 1);
    return name_key(text).empty() || is_word(text, kNothing) ? "" : text;
  }

  // The first of that kind that is not empty.
  std::string cell(const TableRow& row, Word kind) const {
    for (const std::size_t at : columns_.of(kind)) {
      std::string text = cell_at(row, at);
      // "Item" may as well number the rows.
      if (!text.empty() && (kind != kNameColumn || !all_digits(text) || text.size() > 4)) return text;
    }
    return {};
  }

  void read_row(const TableRow& row) {
    const std::vector<std::string_view> filled = filled_cells(row);
    if (filled.empty()) return;
    if (is_list_header(row.cells) && std::ranges::none_of(filled, all_digits)) {
      columns_ = Columns(row.cells);
    } else if (filled.size() == 1 && is_word(filled.front(), kRepeatingHeading)) {
      for (const ListLine& line : std::exchange(list_.lines, {}))
        list_.skipped.push_back({line.row, line.ref, "it is listed again under " + quote(filled.front()), false});
    } else if (name_key(join(filled, "")).empty()) {
      skip(row, "it has no words", false);
    } else if (is_total(filled)) {
      skip(row, "it is a total", false);
    } else if (filled.size() == 1 && (filled.front().ends_with(':') || filled.front().starts_with('#'))) {
      skip(row, "it is a heading", false);
    } else if (auto line = read_line(row); !line) {
      skip(row, line.error().message, true);
    } else if (line->quantity == 0) {
      skip(row, is_marked_not_fitted(row) ? "it is marked as not fitted" : "its quantity is 0", false);
    } else {
      list_.lines.push_back(std::move(*line));
    }
  }

  // Nothing but the word, and numbers or sums of money.
  static bool is_total(std::span<const std::string_view> filled) {
    const auto is_label = [](std::string_view text) { return is_word(text, kTotal); };
    const auto is_figure = [](std::string_view text) {
      return has_digit(text) && std::ranges::count_if(text, is_letter) <= 3;
    };
    return std::ranges::any_of(filled, is_label) &&
           std::ranges::all_of(filled, [&](std::string_view text) { return is_label(text) || is_figure(text); });
  }

  bool is_marked_not_fitted(const TableRow& row) const {
    const std::string fitted = cell(row, kFittedColumn);
    const std::string mark = cell(row, kNotFittedColumn);
    return (!mark.empty() && !is_word(mark, kNo)) || is_word(fitted, kNo) || is_word(fitted, kNotFitted) ||
           is_word(cell(row, kValueColumn), kNotFitted) || is_word(cell(row, kQuantityColumn), kNotFitted) ||
           is_word(cell(row, kMpnColumn), kNotFitted);
  }

  Result<ListLine> read_line(const TableRow& row) const {
    ListLine line{.ref = cell(row, kDesignatorColumn), .row = row.number};
    const std::string mark = cell(row, kNotFittedColumn);
    // The mark may name just some of the row's parts.
    const bool names_parts = has_digit(mark) && !all_digits(mark) && !is_word(mark, kNotFitted);
    if (is_marked_not_fitted(row) && !names_parts) return ListLine{.quantity = 0};
    if (const auto read = read_product(row, line); !read) return read.error();
    if (const auto read = read_quantity(row, line); !read) return read.error();
    if (names_parts) {
      // Some programs have left them out of the quantity already.
      const std::int64_t all = count_designators(line.ref).value_or(line.quantity);
      if (line.quantity >= all)
        line.quantity = std::max<std::int64_t>(0, all - count_designators(mark).value_or(0)) * (line.quantity / all);
    }
    const std::string exclude = cell(row, kExcludeColumn);
    for (const std::string_view word : split_any(exclude, ",;")) line.exclude.emplace_back(word);
    while (line.ref.ends_with(',')) line.ref.pop_back();
    line.ref = clip(line.ref, kQueryBytesMax);
    return line;
  }

  Result<void> read_product(const TableRow& row, ListLine& line) const {
    std::vector<Wanted> parts;
    const std::vector<std::size_t>& brands = columns_.of(kBrandColumn);
    for (std::size_t i = 0; i < columns_.of(kMpnColumn).size(); ++i) {
      Wanted part{.mpn = cell_at(row, columns_.of(kMpnColumn)[i]),
                  .brand = i < brands.size() ? cell_at(row, brands[i]) : ""};
      if (lost_digits(part.mpn)) return Error{cat("a spreadsheet has rounded the part number ", quote(part.mpn))};
      if (!part.mpn.empty() && !has(parts, part) && parts.size() <= kAlternatesMax) parts.push_back(std::move(part));
    }
    if (parts.empty()) parts.push_back({.mpn = part_number_in_library(row), .brand = cell(row, kBrandColumn)});
    line.wanted = parts.front();
    line.alternates.assign(parts.begin() + 1, parts.end());
    if (const std::string barcode = cell(row, kGtinColumn); !barcode.empty()) {
      line.wanted.gtin = parse_gtin(barcode).value_or("");
      if (line.wanted.gtin.empty()) return Error{cat(quote(barcode), " is no valid barcode")};
    }
    if (line.wanted.mpn.empty()) line.wanted.q = words_of(row);
    if (!line.wanted.names_product()) return Error{"it names no product"};
    return {};
  }

  // A symbol such as "Res1" serves many values, and a part number only one.
  std::string part_number_in_library(const TableRow& row) const {
    const std::string name = cell(row, kLibraryColumn);
    const bool is_code = name.size() >= 6 && std::ranges::count_if(name, is_digit) >= 3 &&
                         name.find_first_of(" _") == std::string::npos && !name.starts_with("CMP-");
    const auto values = values_by_library_.find(name);
    return is_code && values != values_by_library_.end() && values->second.size() == 1 ? name : "";
  }

  std::string words_of(const TableRow& row) const {
    std::string words = cell(row, kNameColumn);
    const bool is_circuit = columns_.has(kDesignatorColumn) || columns_.has(kFootprintColumn);
    if (words.empty() && (is_circuit || !(columns_.has(kNameColumn) || columns_.has(kDescriptionColumn))))
      words = cell(row, kValueColumn);
    // In a circuit's list, a short number is a value or a chip, and no row's number.
    if (words.empty() && is_circuit && columns_.has(kNameColumn) && !columns_.has(kValueColumn))
      words = cell_at(row, columns_.of(kNameColumn).back());
    if (words.empty()) words = cell(row, kDescriptionColumn);
    const std::string footprint = cell(row, kFootprintColumn);
    const std::string_view size = chip_size_in(footprint);
    return words.empty() || contains(words, size) ? words : cat(words, ' ', size);
  }

  Result<void> read_quantity(const TableRow& row, ListLine& line) const {
    std::string quantity = fold(cell(row, kQuantityColumn));
    std::string amount = cell(row, kAmountColumn);
    if (!columns_.has(kQuantityColumn)) std::swap(quantity, amount);
    // Beside a quantity, a bare "Amount" is a sum of money.
    if (const auto read = read_how_much(amount); read && *read && (*read)->amount) (*read)->apply_to(line);
    if (quantity.empty()) {
      const auto parts = count_designators(line.ref);
      const bool has_counts = columns_.has(kQuantityColumn) || columns_.has(kAmountColumn);
      if (has_counts && !parts && !line.amount) return Error{"it has no quantity"};
      line.quantity = parts.value_or(1);
      return {};
    }
    const std::string unit = cell(row, kUnitColumn);
    auto read = unit.empty() ? std::nullopt : read_how_much(cat(quantity, ' ', unit));
    if (!read) read = read_how_much(quantity);
    if (!read) return Error{cat(quote(quantity), " is no quantity")};
    if (!*read) return read->error();
    (*read)->apply_to(line);
    return {};
  }

  Columns columns_;
  std::map<std::string, std::set<std::string>> values_by_library_;
  List list_;
};

}  // namespace

bool is_list_header(std::span<const std::string> cells) {
  const Columns columns(cells);
  return columns.name_product() && columns.kinds() >= 2;
}

std::optional<List> read_table_list(std::span<const TableRow> rows) {
  const std::span<const TableRow> top = rows.first(std::min(rows.size(), kRowsAboveListMax));
  auto header = std::ranges::find_if(top, [](const TableRow& row) { return is_list_header(row.cells); });
  if (header == top.end()) {
    // One known name is enough in the first row.
    header = std::ranges::find_if(top, [](const TableRow& row) { return !filled_cells(row).empty(); });
    if (header == top.end() || !Columns(header->cells).name_product() || std::ranges::any_of(header->cells, has_digit))
      return std::nullopt;
  }
  const auto at = static_cast<std::size_t>(header - top.begin());
  return TableReader(*header).read(rows.first(at), rows.subspan(at + 1));
}

}  // namespace pb::basket
