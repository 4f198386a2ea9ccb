#pragma once

#include <optional>
#include <string>
#include <string_view>

// What json.cpp does about text that simdjson would refuse.
namespace pb::json {

// The text with U+FFFD for each half of a surrogate pair that stands alone, and with an unknown escape as plain
// characters. Shops that cut a description short leave the first. Nothing if all escapes are sound.
std::optional<std::string> mend_escapes(std::string_view text);

// The cause of a syntax error, with its line; nothing if the syntax is sound.
std::optional<std::string> describe_syntax_error(std::string_view text);

// The message for a text that opens with a comment or a code fence; else nothing.
std::optional<std::string> describe_preamble(std::string_view text);

}  // namespace pb::json
