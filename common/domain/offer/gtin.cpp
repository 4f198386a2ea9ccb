#include "common/domain/offer/gtin.h"

#include "common/infra/base/text.h"

namespace pb {
namespace {

char check_digit(std::string_view body) {
  int sum = 0;
  for (std::size_t i = 0; i < body.size(); ++i) sum += (body[body.size() - 1 - i] - '0') * (i % 2 == 0 ? 3 : 1);
  return static_cast<char>('0' + (10 - sum % 10) % 10);
}

bool check_holds(std::string_view digits) { return check_digit(digits.substr(0, digits.size() - 1)) == digits.back(); }

std::optional<std::string> from_isbn10(std::string_view isbn) {
  if (!all_digits(isbn.substr(0, 9)) || (!is_digit(isbn[9]) && isbn[9] != 'X')) return std::nullopt;
  int sum = 0;
  int weight = 10;
  for (const char digit : isbn) sum += (digit == 'X' ? 10 : digit - '0') * weight--;
  if (sum % 11 != 0) return std::nullopt;
  const std::string body = cat("978", isbn.substr(0, 9));
  return body + check_digit(body);
}

// The seventh digit tells where the zeros were taken out.
std::string expand_upc_e(std::string_view code) {
  const char kind = code[6];
  if (kind <= '2') return cat(code.substr(0, 3), kind, "0000", code.substr(3, 3), code[7]);
  if (kind == '3') return cat(code.substr(0, 4), "00000", code.substr(4, 2), code[7]);
  if (kind == '4') return cat(code.substr(0, 5), "00000", code[5], code[7]);
  return cat(code.substr(0, 6), "0000", code.substr(6));
}

}  // namespace

std::optional<std::string> parse_gtin(std::string_view text) {
  std::string digits = to_upper(trim(text));
  std::erase_if(digits, [](char c) { return c == ' ' || c == '-'; });
  if (gtin_key(digits).empty()) return std::nullopt;
  if (digits.size() == 10) return from_isbn10(digits);
  if (!all_digits(digits)) return std::nullopt;
  if (digits.size() == 8 && digits[0] == '0' && check_holds(expand_upc_e(digits))) return expand_upc_e(digits);
  if (digits.size() == 11) digits.insert(0, 1, '0');
  const bool known_length = digits.size() == 8 || (digits.size() >= 12 && digits.size() <= 14);
  if (!known_length || !check_holds(digits)) return std::nullopt;
  return digits;
}

std::vector<std::string> usual_forms_of_gtin(std::string_view gtin) {
  const std::string_view key = gtin_key(gtin);
  const auto padded_to = [&](std::size_t length) { return cat(std::string(length - key.size(), '0'), key); };
  if (key.size() > 12) return {std::string(key)};
  return {padded_to(key.size() > 8 ? 12 : 8), padded_to(13)};
}

}  // namespace pb
