#include "common/infra/tables/number_format.h"

#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb::tables {

NumberFormat NumberFormat::of_code(std::string_view code) {
  NumberFormat format;
  const auto take_until = [&](std::size_t& at, char closing) {
    const std::size_t end = std::min(code.find(closing, at), code.size());
    const std::string_view inside = code.substr(at, end - at);
    at = std::min(end + 1, code.size());
    return inside;
  };
  // The part before the first semicolon is for positive numbers.
  for (std::size_t at = 0; at < code.size() && code[at] != ';';) {
    if (to_lower(code.substr(at, 7)) == "general") {
      at += 7;
      continue;
    }
    const char32_t character = next_character(code, at);
    if (character == '"') {
      format.unit += take_until(at, '"');
    } else if (character == '[') {
      const std::string_view inside = take_until(at, ']');
      if (inside.starts_with('$')) format.unit += inside.substr(1, inside.find('-') - 1);
    } else if (character == '\\' || character == '_' || character == '*') {
      // The last two only pad the cell, with the width or copies of the next character.
      const char32_t next = at < code.size() ? next_character(code, at) : U' ';
      if (character == '\\') append_character(format.unit, next);
    } else if (character == '%') {
      format.kind = Kind::kPercentage;
    } else if (std::u32string_view(U"dDyY").find(character) != std::string::npos) {
      format.kind = Kind::kDate;
    } else if (character == '$' || character == ' ' || character >= 0x80) {
      append_character(format.unit, character);
    }
  }
  format.unit = tidy(clip(format.unit, 40));
  return format;
}

NumberFormat NumberFormat::built_in(std::int64_t id) {
  if (id == 9 || id == 10) return {Kind::kPercentage};
  return {(id >= 14 && id <= 17) || id == 22 ? Kind::kDate : Kind::kNumber};
}

}  // namespace pb::tables
