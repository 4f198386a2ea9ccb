#include "common/infra/base/text.h"

#include <charconv>
#include <numeric>

namespace pb {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

// True for most text, and quick to find out, as the compiler tests many bytes at once.
bool is_tidy(std::string_view text) {
  if (text.empty()) return true;
  const auto is_odd = [](unsigned char byte) { return byte < ' ' || byte == 0x7F || byte == 0xC2; };
  unsigned faults = 0;
  for (const char c : text) faults += is_odd(static_cast<unsigned char>(c)) ? 1U : 0U;
  for (std::size_t i = 1; i < text.size(); ++i) faults += ((text[i - 1] ^ ' ') | (text[i] ^ ' ')) == 0 ? 1U : 0U;
  return faults == 0 && text.front() != ' ' && text.back() != ' ';
}

}  // namespace

// Without an early exit, the compiler tests many bytes at once.
bool all_ascii(std::string_view text) {
  char bits = 0;
  for (const char c : text) bits = static_cast<char>(bits | c);
  return is_ascii(bits);
}

bool is_plain_name(std::string_view name) {
  return !name.empty() && name.size() <= kPlainNameBytesMax && name.front() != '-' &&
         std::ranges::all_of(name, [](char c) { return is_alphanumeric(c) || c == '-' || c == '_' || c == '.'; });
}

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = to_lower(c);
  return lower;
}

std::string to_upper(std::string_view text) {
  std::string upper(text);
  for (char& c : upper) c = to_upper(c);
  return upper;
}

std::string only_digits(std::string_view text) {
  std::string digits(text);
  std::erase_if(digits, [](char c) { return !is_digit(c); });
  return digits;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = text.find(from); !from.empty() && at != std::string::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string tidy(std::string_view text) {
  if (is_tidy(text)) return std::string(text);
  std::string result(text.size(), ' ');
  char* const out = result.data();
  std::size_t size = 0;
  bool gap = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    // C2 80 to C2 A0 are the C1 controls and the no-break space.
    const bool wide_blank = byte == 0xC2 && i + 1 < text.size() && static_cast<unsigned char>(text[i + 1]) <= 0xA0;
    if (byte <= ' ' || byte == 0x7F || wide_blank) {
      gap = size > 0;
      i += wide_blank ? 1 : 0;
      continue;
    }
    size += gap ? 1 : 0;
    gap = false;
    out[size++] = text[i];
  }
  result.resize(size);
  return result;
}

std::string_view clip(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return text;
  while (bytes > 0 && (static_cast<unsigned char>(text[bytes]) & 0xC0U) == 0x80) --bytes;
  return text.substr(0, bytes);
}

std::string quote(std::string_view text) {
  const std::string_view start = clip(text, 60);
  return cat('"', tidy(start), start.size() < text.size() ? "…\"" : "\"");
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t at = text.find(separator); at != std::string::npos; at = text.find(separator)) {
    pieces.push_back(trim(text.substr(0, at)));
    text.remove_prefix(at + 1);
  }
  pieces.push_back(trim(text));
  return pieces;
}

std::vector<std::string_view> split_any(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(separators), text.size());
    if (const std::string_view piece = trim(text.substr(0, end)); !piece.empty()) pieces.push_back(piece);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return value;
}

std::string_view nearest_name(std::string_view typed, std::span<const std::string_view> names) {
  if (names.empty()) return {};
  const std::string lower = to_lower(clip(typed, 100));
  // A name that merely lacks its unit ("timeout" for "timeout_ms") is nearer than any other.
  return *std::ranges::min_element(names, {}, [&](std::string_view name) {
    return std::pair(!name.starts_with(lower + '_'), edit_distance(lower, name));
  });
}

}  // namespace pb
