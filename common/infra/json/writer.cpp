#include "common/infra/json/writer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "common/infra/base/hash.h"
#include "common/infra/base/unicode.h"

namespace pb::json {

namespace {

bool is_plain(std::string_view text) {
  static constexpr auto kIsSpecial = [] {
    std::array<bool, 256> special{};
    for (std::size_t byte = 0; byte < special.size(); ++byte)
      special.at(byte) = byte < ' ' || byte >= 0x80 || byte == '"' || byte == '\\';
    return special;
  }();
  return std::ranges::none_of(text, [](char c) { return kIsSpecial[static_cast<unsigned char>(c)]; });
}

}  // namespace

void append_escaped(std::string& out, std::string_view text) {
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    const auto byte = static_cast<unsigned char>(text[at]);
    if (byte >= 0x80) {
      if (next_character(text, at) != U'\uFFFD') continue;
    } else if (++at; byte >= ' ' && byte != '"' && byte != '\\') {
      continue;
    }
    out.append(text, copied, start - copied);
    copied = at;
    if (byte >= 0x80) {
      out += "\uFFFD";
    } else if (byte < ' ') {
      out.append("\\u").append(to_hex(byte), 12);
    } else {
      out.append(1, '\\').append(1, text[start]);
    }
  }
  out.append(text, copied);
}

char* Writer::start_value(std::size_t bytes) {
  if (!std::exchange(needs_comma_, true)) return extend(bytes);
  char* const at = extend(bytes + 1);
  *at = ',';
  return at + 1;
}

Writer& Writer::text(std::string_view value) {
  if (!is_plain(value)) {
    std::string quoted = "\"";
    append_escaped(quoted, value);
    return raw(quoted += '"');
  }
  char* const at = start_value(value.size() + 2);
  at[0] = at[value.size() + 1] = '"';
  value.copy(at + 1, value.size());
  return *this;
}

Writer& Writer::number(std::int64_t value) {
  std::array<char, 24> digits{};
  return raw({digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr});
}

}  // namespace pb::json
