#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace pb {

bool is_valid_utf8(std::string_view text);

// The character at `at`, which is then moved past it. An invalid byte reads as U+FFFD.
char32_t next_character(std::string_view text, std::size_t& at);
void append_character(std::string& text, char32_t character);

// For comparing: lower case, without accents, with plain digits, spaces and widths.
std::string fold(std::string_view text);

// A folded name with only its letters and digits, so that "Product Name" and "product_name" are equal.
std::string name_key(std::string_view text);

bool is_word_character(char32_t character);

// True for scripts that put no space between words, such as Chinese, Japanese and Thai.
bool is_unspaced(char32_t character);

// Terminal columns.
std::size_t display_width(std::string_view text);

// '.' or ',' for a locale such as "de-DE"; nothing for an unknown one.
std::optional<char> decimal_mark_of_locale(std::string_view locale);

// The ISO 3166 two-letter code for "de", "DEU" or "UK"; nothing for an unknown one.
std::optional<std::string> country_code(std::string_view text);

}  // namespace pb
