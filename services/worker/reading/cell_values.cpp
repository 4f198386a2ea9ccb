#include "services/worker/reading/cell_values.h"

#include <algorithm>
#include <ctime>

#include "common/domain/money/numeral.h"
#include "common/domain/money/price_words.h"
#include "common/domain/offer/gtin.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/base/time.h"
#include "common/infra/base/unicode.h"
#include "common/infra/http/url.h"

namespace pb::worker {
namespace {

// The whole number that the text starts with. It is then moved past it.
std::optional<std::int64_t> take_count(std::string_view& text) {
  const std::size_t length = text.size() > kNameBytesMax ? 0 : numeral_length(text);
  const auto numeral = length == 0 ? std::nullopt : read_numeral(text.substr(0, length));
  text = trim(text.substr(length));
  return numeral ? numeral->value.to_integer() : std::nullopt;
}

// Databases write these for "no date".
bool is_no_date(std::string_view text) {
  return means_nothing(text) || text.starts_with("0000") || text.starts_with("0001");
}

}  // namespace

std::optional<std::int64_t> read_count(const Cell& cell) {
  if (const auto plain = parse_integer(cell.text)) return plain;
  if (cell.numeric) {
    const auto number = Decimal::parse(cell.text);
    return number ? number->to_integer() : std::nullopt;
  }
  // Spreadsheets group thousands with no-break spaces.
  const std::string folded = fold(cell.text);
  std::string_view rest = trim(folded);
  const auto count = take_count(rest);
  return rest.empty() || price_words(PriceWord::kPieces).hold(name_key(rest)) ? count : std::nullopt;
}

std::optional<std::string> read_barcode(std::string_view text) {
  if (auto whole = parse_gtin(text)) return whole;
  // A spreadsheet's 4.00638E+12 has lost digits for good.
  if (contains(text, "E+") || contains(text, "e+")) return std::nullopt;
  for (const std::string_view separators : {",;|/:'\"=", ",;|/:'\"=. "}) {
    for (const std::string_view piece : split_any(text, separators)) {
      if (auto gtin = parse_gtin(piece)) return gtin;
    }
  }
  return std::nullopt;
}

std::string read_link(std::string_view text, const std::string& base_url, bool may_be_list) {
  text = trim(text);
  if (may_be_list) {
    for (const std::string_view separator : {", ", ",http", ";http", "; ", "|"})
      text = text.substr(0, text.find(separator));
  }
  if (text.empty() || text.size() > kUrlBytesMax) return {};
  const bool is_clean = std::ranges::all_of(text, [](char c) { return c > ' ' && c < 0x7F; });
  if (is_clean && (text.starts_with("https://") || text.starts_with("http://"))) return std::string(text);
  // The base may hold a key in its query, which a bare fragment would inherit.
  if (text.starts_with('#')) return {};
  std::string link = http::resolve_url(base_url, text).value_or("");
  return link.size() <= kUrlBytesMax ? link : "";
}

bool read_sale_dates(std::string_view text, Sale& sale) {
  if (trim(text).empty()) return true;
  if (text.size() > kNameBytesMax) return false;
  // A date may have slashes of its own, so each is tried as the one between the two.
  for (const std::string_view separator : {"/", " - ", " to "}) {
    for (std::size_t at = text.find(separator); at != std::string::npos; at = text.find(separator, at + 1)) {
      const std::string_view start = trim(text.substr(0, at));
      const std::string_view end = trim(text.substr(at + separator.size()));
      sale.from = read_date(start, DayEdge::kStart);
      sale.until = read_date(end, DayEdge::kEnd);
      if ((sale.from || is_no_date(start)) && (sale.until || is_no_date(end))) return true;
    }
  }
  return false;
}

std::optional<UtcTime> read_date(std::string_view text, DayEdge edge) {
  constexpr UtcTime kLatest{std::chrono::sys_days(std::chrono::year(2200) / 1 / 1)};
  auto time = parse_time(text, edge);
  // As spreadsheets show a date in English. The program runs in the C locale.
  for (const char* form : {"%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%b %d %Y"}) {
    std::tm parts{};
    const std::string whole(clip(trim(text), kNameBytesMax));
    const char* const end = time ? nullptr : strptime(whole.c_str(), form, &parts);
    if (end != nullptr && *end == '\0')
      time = parse_time(cat(parts.tm_year + 1900, '-', parts.tm_mon + 1, '-', parts.tm_mday), edge);
  }
  return time ? std::optional(std::clamp(*time, UtcTime(), kLatest)) : std::nullopt;
}

Result<WrittenPrice> read_price_cell(const Cell& cell, const PriceContext& context, MarkEvidence& evidence) {
  // A format may also show a mere ornament, such as "-" or "*".
  const bool has_unit = cell.unit.find_first_not_of(" -*") != std::string::npos;
  if (!has_unit)
    return cell.numeric ? read_numeric_price(cell.text, context) : read_price(cell.text, context, evidence);
  const std::string digits = fold(cell.text);
  const std::string text = numeral_length(digits) == digits.size() ? cat(cell.text, ' ', cell.unit) : cell.text;
  MarkEvidence unused;
  return cell.numeric ? read_price(text, {context.currency, '.', context.worth}, unused)
                      : read_price(text, context, evidence);
}

std::optional<Decimal> read_percent(const Cell& cell) {
  std::string digits = replace_all(fold(clip(cell.text, kNameBytesMax)), ",", ".");
  std::erase_if(digits, [](char c) { return c == '%' || c == ' '; });
  const auto percent = Decimal::parse(std::string_view(digits).substr(digits.starts_with('-') ? 1 : 0));
  return percent && !percent->is_negative() && *percent < Decimal(100) ? std::optional(percent->rounded(4))
                                                                       : std::nullopt;
}

std::optional<Decimal> read_tax_percent(const Cell& cell) {
  const auto percent = read_percent(cell);
  return percent && *percent < Decimal(1) && !contains(cell.text, "%") ? *percent * Decimal(100) : percent;
}

bool means_nothing(std::string_view text) {
  text = trim(text);
  if (text.empty()) return true;
  return text.size() <= 4 && !is_digit(text.front()) &&
         is_one_of(to_lower(text), {"-", "--", "?", "n/a", "#n/a", "na", "null", "nan", "\\n"});
}

}  // namespace pb::worker
