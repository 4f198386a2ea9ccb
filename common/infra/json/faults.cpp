#include "common/infra/json/faults.h"

#include <nlohmann/json.hpp>

#include <charconv>

#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb::json {
namespace {

constexpr std::size_t kUnicodeEscapeBytes = 6;

// The value of a "\u20ac" at `at`.
std::optional<unsigned> code_unit_at(std::string_view text, std::size_t at) {
  const std::string_view escape = text.substr(std::min(at, text.size()), kUnicodeEscapeBytes);
  unsigned unit = 0;
  if (escape.size() < kUnicodeEscapeBytes || !escape.starts_with("\\u")) return std::nullopt;
  const auto [end, error] = std::from_chars(escape.begin() + 2, escape.end(), unit, 16);
  return error == std::errc{} && end == escape.end() ? std::optional(unit) : std::nullopt;
}

bool is_high_surrogate(std::optional<unsigned> unit) { return unit >= 0xD800U && unit < 0xDC00U; }
bool is_low_surrogate(std::optional<unsigned> unit) { return unit >= 0xDC00U && unit < 0xE000U; }

// Accepts every value, and keeps where the parser stopped. simdjson cannot say that for most errors.
struct ErrorFinder final : nlohmann::json_sax<nlohmann::json> {
  std::size_t bytes_read = 0;

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*digits*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return true; }
  bool key(string_t& /*name*/) override { return true; }
  bool end_object() override { return true; }
  bool start_array(std::size_t /*size*/) override { return true; }
  bool end_array() override { return true; }
  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    bytes_read = position;
    return false;
  }
};

}  // namespace

std::optional<std::string> mend_escapes(std::string_view text) {
  std::optional<std::string> mended;
  std::size_t copied = 0;
  const auto replace = [&](std::size_t at, std::size_t length, std::string_view with) {
    if (!mended) mended.emplace();
    mended->append(text.substr(copied, at - copied)).append(with);
    copied = at + length;
  };
  for (std::size_t at = text.find('\\'); at != std::string::npos && at + 1 < text.size();
       at = text.find('\\', at + 2)) {
    const auto unit = code_unit_at(text, at);
    if (is_high_surrogate(unit) && is_low_surrogate(code_unit_at(text, at + kUnicodeEscapeBytes))) {
      at += kUnicodeEscapeBytes;
    } else if (is_high_surrogate(unit) || is_low_surrogate(unit)) {
      replace(at, kUnicodeEscapeBytes, "\\ufffd");
    } else if (!unit && !contains("\"\\/bfnrt", text.substr(at + 1, 1))) {
      replace(at, 1, text[at + 1] == '\'' ? "" : "\\\\");
    }
  }
  if (mended) mended->append(text.substr(copied));
  return mended;
}

std::optional<std::string> describe_preamble(std::string_view text) {
  text = trim(text);
  if (text.starts_with("```") || text.starts_with("~~~"))
    return "not valid JSON: it stands in a Markdown code fence; remove the lines that open and close the fence";
  if (text.starts_with("//") || text.starts_with("/*") || text.starts_with('#'))
    return "not valid JSON: it starts with a comment, which JSON does not allow; remove that line";
  return std::nullopt;
}

std::optional<std::string> describe_syntax_error(std::string_view text) {
  if (auto preamble = describe_preamble(text)) return preamble;
  ErrorFinder finder;
  if (nlohmann::json::sax_parse(text, &finder)) return std::nullopt;
  const std::size_t at = std::min(std::max<std::size_t>(finder.bytes_read, 1) - 1, text.size());
  const std::string_view before = text.substr(0, at);
  const auto line = 1 + std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
  const std::string_view rest = text.substr(at);
  if (rest.empty()) return cat("not valid JSON: it is cut off at line ", line);
  if (!is_valid_utf8(before) || (!is_ascii(rest.front()) && !is_valid_utf8(rest)))
    return cat("not valid JSON: line ", line, " is not valid UTF-8; set `encoding`");
  const bool is_comment = rest.starts_with('/') || rest.starts_with('#');
  const std::size_t column = at - (before.find_last_of("\r\n") + 1) + 1;
  return cat("not valid JSON: line ", line, " has ", is_comment ? "a comment" : "a syntax error", " at column ",
             column);
}

}  // namespace pb::json
