#include "common/infra/tables/workbook.h"

#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "common/infra/base/unicode.h"
#include "common/infra/tables/workbook_formats.h"

namespace pb::tables {
namespace {

std::optional<double> parse_double(std::string_view digits) {
  digits = trim(digits);
  double number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  return error == std::errc{} && end == digits.end() ? std::optional(number) : std::nullopt;
}

}  // namespace

std::vector<std::size_t> Workbook::find_sheets(const std::string& wanted) const {
  std::vector<std::size_t> visible;
  std::vector<std::string> names;
  for (const Sheet& sheet : sheets()) {
    if (!wanted.empty() && fold(trim(sheet.name)) == fold(trim(wanted))) return {names.size()};
    if (!sheet.is_hidden) visible.push_back(names.size());
    names.push_back(quote(sheet.name));
  }
  if (wanted.empty()) return visible;
  const auto position = static_cast<std::size_t>(parse_integer(wanted).value_or(0)) - 1;
  if (position < names.size()) return {position};
  throw ReadError(cat("it has no `sheet` ", quote(wanted), ". The sheets are ", join(names, ", ")));
}

std::unique_ptr<Workbook> open_workbook(const Package& package) {
  if (package.holds("xl/workbook.xml")) return open_xlsx(package);
  if (package.holds("content.xml") && package.holds("mimetype")) return open_ods(package);
  Stream bytes(package.open_content());
  // The signature of Microsoft's compound files.
  return bytes.peek(4) == "\xD0\xCF\x11\xE0" ? open_xls(bytes.reader()) : nullptr;
}

void for_each_named(const Package& package, const std::string& part, std::string_view name,
                    const std::function<void(xml::Node)>& visit) {
  const auto wanted = [&](std::span<const std::string> names) { return names.back() == name; };
  const auto read = xml::for_each_element(package.open(part), "", wanted, visit);
  if (!read) throw ReadError(read.error().message);
}

Cell number_cell(double number) {
  // A spreadsheet keeps 15 significant digits.
  constexpr int kDigits = 15;
  constexpr int kDecimalsMax = 9;
  if (!std::isfinite(number) || std::abs(number) >= 1e30) return {"#NUM!"};
  const int whole_digits = std::abs(number) < 1 ? 1 : static_cast<int>(std::log10(std::abs(number))) + 1;
  std::array<char, 48> buffer{};
  char* const end = std::to_chars(buffer.begin(), buffer.end(), number, std::chars_format::fixed,
                                  std::clamp(kDigits - whole_digits, 1, kDecimalsMax))
                        .ptr;
  std::string text(buffer.data(), end);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return {std::move(text), true};
}

Cell number_cell(std::string_view digits) {
  const auto number = parse_double(digits);
  return number ? number_cell(*number) : Cell{std::string(digits)};
}

Cell percentage_cell(std::string_view digits) {
  const auto number = parse_double(digits);
  return {number ? number_cell(*number * 100).text + '%' : std::string(digits)};
}

}  // namespace pb::tables
