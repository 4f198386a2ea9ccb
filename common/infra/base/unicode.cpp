#include "common/infra/base/unicode.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uloc.h>
#include <unicode/unum.h>
#include <unicode/utf8.h>

#include <array>
#include <map>

#include "common/infra/base/handle.h"
#include "common/infra/base/text.h"

namespace pb {
namespace {

UChar32 decode(std::string_view text, std::size_t& at) {
  UChar32 character = 0;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  U8_NEXT(bytes, at, text.size(), character);  // NOLINT(bugprone-inc-dec-in-conditions): within ICU's macro.
  return character;
}

// Latin letters that have no decomposition but are typed as plain ones, and punctuation with an ASCII twin.
std::string_view plain_spelling(UChar32 character) {
  static const std::map<UChar32, std::string_view> spellings = {
      {U'ø', "o"},  {U'ł', "l"},  {U'đ', "d"}, {U'ð', "d"}, {U'ı', "i"}, {U'æ', "ae"},
      {U'œ', "oe"}, {U'þ', "th"}, {U'×', "x"}, {U'’', "'"}, {U'‘', "'"}, {U'′', "'"},
      {U'”', "\""}, {U'“', "\""}, {U'⁄', "/"}, {U'−', "-"}, {U'٫', "."}, {U'٬', ","}};
  const auto found = spellings.find(character);
  return found == spellings.end() ? std::string_view{} : found->second;
}

bool is_accent(UChar32 character) { return character >= 0x300 && character <= 0x36F; }

}  // namespace

bool is_valid_utf8(std::string_view text) {
  if (all_ascii(text)) return true;
  for (std::size_t at = 0; at < text.size();) {
    if (is_ascii(text[at])) {
      ++at;
    } else if (decode(text, at) < 0) {
      return false;
    }
  }
  return true;
}

char32_t next_character(std::string_view text, std::size_t& at) {
  if (is_ascii(text[at])) return static_cast<char32_t>(text[at++]);
  const UChar32 character = decode(text, at);
  return character < 0 ? U'\uFFFD' : static_cast<char32_t>(character);
}

void append_character(std::string& text, char32_t character) {
  icu::UnicodeString(static_cast<UChar32>(character)).toUTF8String(text);
}

std::string fold(std::string_view text) {
  if (all_ascii(text)) return to_lower(text);
  UErrorCode status = U_ZERO_ERROR;
  auto wide = icu::UnicodeString::fromUTF8(icu::StringPiece(text.data(), static_cast<std::int32_t>(text.size())));
  wide.findAndReplace(u"™", u" ");  // It would become the letters "tm".
  wide = icu::Normalizer2::getNFKCCasefoldInstance(status)->normalize(wide, status);
  wide = icu::Normalizer2::getNFDInstance(status)->normalize(wide, status);
  icu::UnicodeString plain;
  for (std::int32_t at = 0; at < wide.length(); at = wide.moveIndex32(at, 1)) {
    const UChar32 character = wide.char32At(at);
    if (const std::string_view spelling = plain_spelling(character); !spelling.empty()) {
      for (const char letter : spelling) plain.append(static_cast<char16_t>(letter));
    } else if (u_charType(character) == U_DECIMAL_DIGIT_NUMBER) {
      plain.append(u'0' + u_charDigitValue(character));
    } else if (u_charType(character) == U_DASH_PUNCTUATION) {
      plain.append(u'-');
    } else if (!is_accent(character)) {
      plain.append(character);
    }
  }
  std::string folded;
  return icu::Normalizer2::getNFCInstance(status)->normalize(plain, status).toUTF8String(folded);
}

std::string name_key(std::string_view text) {
  std::string folded = fold(text);
  if (all_ascii(folded)) {
    std::erase_if(folded, [](char c) { return !is_alphanumeric(c); });
    return folded;
  }
  std::string key;
  for (std::size_t at = 0; at < folded.size();) {
    const std::size_t start = at;
    if (is_word_character(next_character(folded, at))) key.append(folded, start, at - start);
  }
  return key;
}

bool is_word_character(char32_t character) {
  if (character < 0x80) return is_alphanumeric(static_cast<char>(character));
  return (U_GET_GC_MASK(static_cast<UChar32>(character)) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK)) != 0;
}

bool is_unspaced(char32_t character) {
  if (character < 0xE00) return false;
  const int line_break = u_getIntPropertyValue(static_cast<UChar32>(character), UCHAR_LINE_BREAK);
  return line_break == U_LB_IDEOGRAPHIC || line_break == U_LB_COMPLEX_CONTEXT || line_break == U_LB_H2 ||
         line_break == U_LB_H3 || line_break == U_LB_CONDITIONAL_JAPANESE_STARTER;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for (std::size_t at = 0; at < text.size();) {
    const auto character = static_cast<UChar32>(next_character(text, at));
    if ((U_GET_GC_MASK(character) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) continue;
    const int kind = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
    width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
  }
  return width;
}

std::optional<char> decimal_mark_of_locale(std::string_view locale) {
  const std::string name = replace_all(locale, "-", "_");
  if (name.empty() || *uloc_getISO3Language(name.c_str()) == '\0') return std::nullopt;
  UErrorCode status = U_ZERO_ERROR;
  const Handle<UNumberFormat, unum_close> format(unum_open(UNUM_DECIMAL, nullptr, 0, name.c_str(), nullptr, &status));
  std::array<UChar, 8> symbol{};
  unum_getSymbol(format.get(), UNUM_DECIMAL_SEPARATOR_SYMBOL, symbol.data(), symbol.size(), &status);
  if (U_FAILURE(status) != 0) return std::nullopt;
  return symbol[0] == u',' ? ',' : '.';
}

std::optional<std::string> country_code(std::string_view text) {
  static const auto codes = [] {
    std::map<std::string, std::string, std::less<>> known = {{"UK", "GB"}};
    for (const char* const* code = uloc_getISOCountries(); *code != nullptr; ++code) {
      known[*code] = *code;
      known[uloc_getISO3Country(cat("und_", *code).c_str())] = *code;
    }
    known.erase("");
    return known;
  }();
  const auto found = codes.find(to_upper(trim(text)));
  if (found == codes.end()) return std::nullopt;
  return found->second;
}

}  // namespace pb
