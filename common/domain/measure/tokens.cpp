#include "common/domain/measure/tokens.h"

#include <memory>

#include "common/infra/base/text.h"

namespace pb::measure {
namespace {

constexpr std::string_view kMultiplicationSign = "×";

// The length of the character that starts the text, if it is one of the signs and spaces outside ASCII; else zero.
std::size_t wide_sign_length(std::string_view text) {
  if (is_ascii(text.front())) return 0;
  if (text.starts_with(kMultiplicationSign)) return kMultiplicationSign.size();
  // U+0080 to U+00BF, and U+2000 to U+2FFF. The micro sign and the powers belong to their unit, as in "µg" and "m²".
  if (text.front() == '\xc2' && !text.starts_with("µ") && !text.starts_with("²") && !text.starts_with("³")) return 2;
  if (text.front() == '\xe2' || text.starts_with("（") || text.starts_with("）") || text.starts_with("，")) return 3;
  return 0;
}

bool is_wide_space(std::string_view sign) { return sign == "\u00a0" || sign == "\u202f" || sign == "\u2009"; }

bool starts_with_letter(std::string_view text) {
  if (text.empty()) return false;
  return is_letter(text.front()) || (!is_ascii(text.front()) && wide_sign_length(text) == 0);
}

Token scan_number(std::string_view text) {
  std::size_t end = 1;
  const auto is_separator = [&] { return (text[end] == '.' || text[end] == ',') && end + 1 < text.size(); };
  while (end < text.size() && (is_digit(text[end]) || (is_separator() && is_digit(text[end + 1])))) ++end;
  return {.text = text.substr(0, end), .kind = Token::Kind::kNumber};
}

Token scan_word(std::string_view text) {
  WordHash hash;
  std::size_t end = 0;
  for (; end < text.size(); ++end) {
    const char c = text[end];
    if (!is_letter(c)) {
      if (c == ' ') break;
      // Hebrew abbreviates its units with a quotation mark inside the word.
      const bool abbreviates = (c == '"' || c == '\'') && text.substr(end + 1).starts_with('\xd7');
      if (abbreviates) continue;
      if (!starts_with_letter(text.substr(end))) break;
    }
    hash.add(c);
  }
  return {.text = text.substr(0, end), .word = find_word(hash), .kind = Token::Kind::kWord};
}

Token scan_sign(std::string_view text) {
  Token token{.text = text.substr(0, std::max<std::size_t>(1, wide_sign_length(text))), .kind = Token::Kind::kSign};
  if (token.is('*') || token.text == kMultiplicationSign) token.word.tags.add(Tag::kTimes);
  if (token.text == "–") token.text = "-";
  return token;
}

}  // namespace

Tokens::Tokens(std::string_view text) {
  bool joined = false;
  while (!text.empty()) {
    const std::size_t wide = wide_sign_length(text);
    if (is_space(text.front()) || (wide > 0 && is_wide_space(text.substr(0, wide)))) {
      text.remove_prefix(std::max<std::size_t>(1, wide));
      joined = false;
      continue;
    }
    if (size_ == kTokensMax) {
      size_ = 0;
      return;
    }
    const bool is_number =
        is_digit(text.front()) || (!joined && text.size() > 1 && text[0] == '.' && is_digit(text[1]));
    Token token = is_number ? scan_number(text) : starts_with_letter(text) ? scan_word(text) : scan_sign(text);
    token.joined = joined;
    joined = true;
    tags_.add(token.word.tags);
    text.remove_prefix(std::min(text.size(), std::max(token.text.size(), wide)));
    std::construct_at(&slots_[index(size_++)].token, token);
  }
}

}  // namespace pb::measure
