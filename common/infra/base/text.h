#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// Helpers for UTF-8 text that need only know ASCII. See unicode.h for the rest.
namespace pb {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_alphanumeric(char c) { return is_digit(c) || is_letter(c); }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr char to_upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }

bool all_ascii(std::string_view text);
inline bool all_digits(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }
inline bool has_digit(std::string_view text) { return std::ranges::any_of(text, is_digit); }
inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string::npos; }

inline bool is_one_of(std::string_view text, std::initializer_list<std::string_view> options) {
  return std::ranges::find(options, text) != options.end();
}

template <typename Range, typename Value>
bool has(const Range& range, const Value& value) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

// A name that is safe in a URL, a log and a command line: letters, digits, '-', '_' and '.'.
inline constexpr std::size_t kPlainNameBytesMax = 64;
bool is_plain_name(std::string_view name);

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
std::string only_digits(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

// Trims, and turns each run of spaces, no-break spaces and control characters into one space.
std::string tidy(std::string_view text);

// At most `bytes` bytes, cut between characters.
std::string_view clip(std::string_view text, std::size_t bytes);

// Tidied, shortened and in quotation marks, for a message.
std::string quote(std::string_view text);

// Every piece, trimmed; empty ones too.
std::vector<std::string_view> split(std::string_view text, char separator);

// The pieces between any of `separators`, trimmed, without the empty ones.
std::vector<std::string_view> split_any(std::string_view text, std::string_view separators);

std::optional<std::int64_t> parse_integer(std::string_view text);

// The name with the fewest edits from `typed`; empty if there are no names.
std::string_view nearest_name(std::string_view typed, std::span<const std::string_view> names);

template <typename Range>
std::string join(const Range& pieces, std::string_view separator) {
  std::string text;
  bool first = true;
  for (const auto& piece : pieces) {
    if (!first) text += separator;
    text += piece;
    first = false;
  }
  return text;
}

template <typename Piece>
void append_piece(std::string& text, const Piece& piece) {
  if constexpr (std::is_arithmetic_v<Piece> && !std::is_same_v<Piece, char>) {
    text += std::to_string(piece);
  } else {
    text += piece;
  }
}

// Strings, characters and whole numbers, one after another.
template <typename... Pieces>
std::string cat(const Pieces&... pieces) {
  std::string text;
  (append_piece(text, pieces), ...);
  return text;
}

}  // namespace pb
