#include "services/worker/reading/cell_values.h"

#include <algorithm>

#include "common/domain/money/numeral.h"
#include "common/domain/offer/gtin.h"
#include "common/domain/offer/vocabulary.h"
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

bool counts_pieces(std::string_view word) {
  return is_one_of(name_key(word), {"", "x", "pc", "pcs", "piece", "pieces", "unit", "units", "ea", "each", "st", "stk",
                                    "stuck", "pack", "erpack", "pk", "instock", "available"});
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
  if (!has_digit(rest))
    return !name_key(rest).empty() && counts_pieces(rest) ? std::optional<std::int64_t>(1) : std::nullopt;
  const auto count = take_count(rest);
  return counts_pieces(rest) ? count : std::nullopt;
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
      sale.from = parse_time(start, DayEdge::kStart);
      sale.until = parse_time(end, DayEdge::kEnd);
      if ((sale.from || start.empty()) && (sale.until || end.empty())) return true;
    }
  }
  return false;
}

bool read_supply(const Cell& availability, const Cell& stock, Offer& offer) {
  offer.availability = read_availability(availability.text);
  if (means_nothing(stock.text)) return true;
  Availability implied = Availability::kUnknown;
  const bool is_bound = stock.text.find_first_of("<>+") != std::string::npos && has_digit(stock.text);
  if (const auto count = is_bound || !has_digit(stock.text) ? std::nullopt : read_count(stock)) {
    offer.stock = std::max<std::int64_t>(*count, 0);
    implied = *count > 0 ? Availability::kInStock : Availability::kOutOfStock;
  } else {
    implied = is_bound ? Availability::kInStock : read_availability(stock.text);
  }
  const bool is_overruled = offer.availability == Availability::kInStock && implied != Availability::kUnknown;
  if (offer.availability == Availability::kUnknown || is_overruled) offer.availability = implied;
  return implied != Availability::kUnknown;
}

bool means_free(std::string_view text) {
  return !has_digit(text) &&
         is_one_of(name_key(text), {"free", "freeshipping", "freedelivery", "included", "kostenlos",
                                    "versandkostenfrei", "frei", "gratis", "gratuit", "gratuite", "offert", "包邮"});
}

bool means_nothing(std::string_view text) {
  text = trim(text);
  if (text.empty()) return true;
  return text.size() <= 4 && is_one_of(to_lower(text), {"-", "--", "?", "n/a", "#n/a", "na", "null", "nan", "\\n"});
}

}  // namespace pb::worker
