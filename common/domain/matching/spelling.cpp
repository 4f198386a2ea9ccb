#include "common/domain/matching/spelling.h"

#include <algorithm>

#include "common/infra/base/hash.h"
#include "common/infra/base/text.h"

namespace pb::matching {
namespace {

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

std::size_t first_character_size(std::string_view text) {
  std::size_t size = std::min<std::size_t>(text.size(), 1);
  while (size < text.size() && continues_character(text[size])) ++size;
  return size;
}

bool is_plural_of(std::string_view plural, std::string_view singular) {
  if (singular.size() < 3 || plural.size() <= singular.size()) return false;
  const auto replaces = [&](std::string_view ending, std::string_view plural_ending) {
    return singular.ends_with(ending) && plural.ends_with(plural_ending) &&
           plural.substr(0, plural.size() - plural_ending.size()) ==
               singular.substr(0, singular.size() - ending.size());
  };
  return replaces("", "s") || replaces("", "es") || replaces("y", "ies") || replaces("f", "ves") ||
         replaces("fe", "ves") || replaces("au", "aux");
}

}  // namespace

WordKey word_key(std::string_view word) {
  if (!word.empty() && is_digit(word.front())) {
    return static_cast<WordKey>(stable_hash(word.substr(std::min(word.find_first_not_of('0'), word.size() - 1))));
  }
  if (word.ends_with("aux")) word.remove_suffix(1);
  while (word.size() > 3 && contains("seiy", word.substr(word.size() - 1))) word.remove_suffix(1);
  // "knife" and "knives" have lost their endings, and now differ in the last letter alone.
  if (word.size() > 3 && (word.back() == 'f' || word.back() == 'v')) {
    return ~static_cast<WordKey>(stable_hash(word.substr(0, word.size() - 1)));
  }
  return static_cast<WordKey>(stable_hash(word));
}

bool differ_in_number(std::string_view a, std::string_view b) { return is_plural_of(a, b) || is_plural_of(b, a); }

bool one_edit_apart(std::string_view a, std::string_view b) {
  constexpr std::size_t kCharacterBytesMax = 4;
  if (a == b || std::max(a.size(), b.size()) - std::min(a.size(), b.size()) > kCharacterBytesMax) return false;
  auto same = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  while (same > 0 && same < a.size() && continues_character(a[same])) --same;
  a.remove_prefix(same);
  b.remove_prefix(same);
  const std::string_view a_rest = a.substr(first_character_size(a));
  const std::string_view b_rest = b.substr(first_character_size(b));
  if (a_rest == b || a == b_rest || a_rest == b_rest) return true;
  const std::string_view a_first = a.substr(0, a.size() - a_rest.size());
  const std::string_view b_first = b.substr(0, b.size() - b_rest.size());
  return a_rest.starts_with(b_first) && b_rest.starts_with(a_first) &&
         a_rest.substr(b_first.size()) == b_rest.substr(a_first.size());
}

std::size_t character_count(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_character));
}

char32_t usual_letter(char32_t letter) {
  constexpr std::u32string_view kForms = U"يىئكةۀأإآٱؤךםןףץ";
  constexpr std::u32string_view kUsual = U"یییکههااااوכמנפצ";
  static_assert(kForms.size() == kUsual.size());
  // Hiragana is written as the katakana of the same sound.
  if (letter >= U'ぁ' && letter <= U'ゖ') return letter + (U'ァ' - U'ぁ');
  if (letter < 0x591 || letter > 0x6FF) return letter;
  const bool is_hebrew_mark = letter <= 0x5C7 || letter == 0x5F3 || letter == 0x5F4;
  const bool is_arabic_mark = letter == 0x640 || (letter >= 0x64B && letter <= 0x65F);
  if (is_hebrew_mark || is_arabic_mark) return 0;
  const std::size_t form = kForms.find(letter);
  return form == std::u32string_view::npos ? letter : kUsual[form];
}

}  // namespace pb::matching
