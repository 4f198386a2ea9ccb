#pragma once

#include <cstdint>
#include <string_view>

// How words that are written differently can still be one word. All of it takes folded text.
namespace pb::matching {

// The hash under which a word is indexed and counted. It is equal for a word and its plural, and for a number with and
// without leading zeros. A few unrelated words share one too.
using WordKey = std::uint32_t;
WordKey word_key(std::string_view word);

// Whether one is the regular plural of the other.
bool differ_in_number(std::string_view a, std::string_view b);

// Whether one character was added, dropped or replaced, or two neighbours were swapped.
bool one_edit_apart(std::string_view a, std::string_view b);

std::size_t character_count(std::string_view text);

// The usual form of a letter that has several, such as Arabic and Persian yeh. It is 0 for a mark that is mostly left
// out, such as a vowel point.
char32_t usual_letter(char32_t letter);

}  // namespace pb::matching
