#include "common/json/writer.h"

#include <array>
#include <charconv>

#include "common/base/hash.h"
#include "common/base/unicode.h"

namespace pb::json {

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

Writer& Writer::key(std::string_view name) {
  separate();
  out_ += '"';
  out_ += name;
  out_ += '"';
  out_ += ':';
  return *this;
}

Writer& Writer::text(std::string_view value) {
  separate();
  out_ += '"';
  append_escaped(out_, value);
  out_ += '"';
  return *this;
}

Writer& Writer::number(std::int64_t value) {
  std::array<char, 24> digits{};
  return raw({digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr});
}

Writer& Writer::raw(std::string_view json) {
  separate();
  out_ += json;
  return *this;
}

void Writer::separate() {
  if (!out_.empty() && out_.back() != '{' && out_.back() != '[' && out_.back() != ':') out_ += ',';
}

Writer& Writer::close(char bracket) {
  out_ += bracket;
  return *this;
}

}  // namespace pb::json
