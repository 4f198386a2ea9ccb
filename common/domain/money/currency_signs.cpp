#include "common/domain/money/currency_signs.h"

#include <map>
#include <string>
#include <vector>

#include "common/domain/money/data.h"
#include "common/domain/money/price_words.h"
#include "common/infra/base/enum_names.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb {
namespace {

constexpr std::size_t kSignBytesMax = 12;

enum class SignKind : std::uint8_t { kSign, kLocal, kHundredth, kThousandth, kTen, kCodeThatIsAWord };
constexpr auto kSignSections =
    enum_names<SignKind>("sign", "local sign", "hundredth", "thousandth", "ten", "code that is a word");

struct Meaning {
  SignKind kind;
  std::vector<Currency> currencies;
  // The one that is meant if none of them is expected.
  std::optional<Currency> usual;

  bool is_fraction() const { return kind == SignKind::kHundredth || kind == SignKind::kThousandth; }
  bool applies(std::optional<Currency> expected) const {
    if (kind != SignKind::kLocal && !is_fraction()) return true;
    return expected ? has(currencies, *expected) : is_fraction() && usual;
  }
  Decimal worth() const {
    if (is_fraction()) return Decimal(1).shifted(kind == SignKind::kHundredth ? 2 : 3);
    return Decimal(kind == SignKind::kTen ? 10 : 1);
  }
};

const WordLists& sign_lists() {
  static const WordLists lists(kSignSections.all, money_data(), "signs");
  return lists;
}

std::multimap<std::string, Meaning, std::less<>> read_meanings() {
  using enum SignKind;
  std::multimap<std::string, Meaning, std::less<>> meanings;
  // Of a sign's meanings, the first that applies is taken.
  for (const SignKind kind : {kLocal, kHundredth, kThousandth, kTen, kSign}) {
    for (const std::string& entry : sign_lists()[kind].entries()) {
      const auto sides = split(entry, '=');
      const auto codes = split(sides.back(), ' ');
      Meaning meaning{kind};
      for (const std::string_view code : codes) {
        meaning.currencies.push_back(Currency::parse(code.substr(code.size() - 3)).value());
        if (code.starts_with('*') || codes.size() == 1) meaning.usual = meaning.currencies.back();
      }
      for (const std::string_view sign : split(sides.front(), ' ')) meanings.emplace(sign, meaning);
    }
  }
  return meanings;
}

// Null for what is no sign.
const Meaning* meaning_of(std::string_view folded, std::optional<Currency> expected) {
  static const auto meanings = read_meanings();
  for (auto [at, end] = meanings.equal_range(folded); at != end; ++at) {
    if (at->second.applies(expected)) return &at->second;
  }
  return nullptr;
}

bool is_sign(std::string_view text, std::optional<Currency> expected) {
  if (const auto currency = Currency::parse(text))
    return currency == expected || !sign_lists()[SignKind::kCodeThatIsAWord].hold(std::string(text));
  return meaning_of(text, expected) != nullptr;
}

// Whether cutting `text` at `at` would split a word or a character.
bool splits_word(std::string_view text, std::size_t at) {
  if (at == 0 || at == text.size()) return false;
  if (clip(text, at).size() != at) return true;
  const auto is_spaced_letter = [&](std::size_t start) {
    const char32_t character = next_character(text, start);
    return is_word_character(character) && !is_unspaced(character);
  };
  return is_spaced_letter(clip(text, at - 1).size()) && is_spaced_letter(at);
}

}  // namespace

std::string_view leading_currency_sign(std::string_view folded, std::optional<Currency> expected) {
  for (std::size_t size = std::min(folded.size(), kSignBytesMax); size > 0; --size) {
    if (!splits_word(folded, size) && is_sign(folded.substr(0, size), expected)) return folded.substr(0, size);
  }
  return {};
}

std::string_view trailing_currency_sign(std::string_view folded, std::optional<Currency> expected) {
  for (std::size_t at = folded.size() - std::min(folded.size(), kSignBytesMax); at < folded.size(); ++at) {
    if (!splits_word(folded, at) && is_sign(folded.substr(at), expected)) return folded.substr(at);
  }
  return {};
}

Result<Denomination> denomination_of_sign(std::string_view sign, std::optional<Currency> expected) {
  if (const auto currency = Currency::parse(sign)) return Denomination{*currency};
  const std::string folded = fold(sign);
  const Meaning* meaning = meaning_of(folded, expected);
  if (meaning == nullptr) {
    const auto magnitude = leading_magnitude(folded);
    const std::string_view rest = magnitude ? trim(std::string_view(folded).substr(magnitude->word.size())) : "";
    if (!magnitude || magnitude->factor.is_zero() || leading_magnitude(rest) || (rest.empty() && !expected))
      return Error{cat(quote(sign), " is not a known currency")};
    auto whole = denomination_of_sign(rest.empty() ? expected->code() : rest, expected);
    if (whole) whole->worth = whole->worth * magnitude->factor;
    return whole;
  }
  if (expected && has(meaning->currencies, *expected)) return Denomination{*expected, meaning->worth()};
  if (meaning->usual) return Denomination{*meaning->usual, meaning->worth()};
  std::vector<std::string_view> codes;
  codes.reserve(meaning->currencies.size());
  for (const Currency& currency : meaning->currencies) codes.push_back(currency.code());
  return Error{cat(quote(sign), " can mean ", join(codes, " or "), "; set `currency`")};
}

}  // namespace pb
