#include "common/domain/money/price_words.h"

#include <vector>

#include "common/domain/money/data.h"
#include "common/infra/base/enum_names.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb {
namespace {

constexpr auto kPriceWordSections =
    enum_names<PriceWord>("former", "current", "from", "range", "instalment", "other amount after",
                          "other amount before", "condition", "minimum", "link", "per", "multibuy", "pieces", "measure",
                          "delivery", "tax", "with", "without", "net", "gross", "magnitude", "label");

std::string without_numbers(std::string_view words) {
  std::string rest = " ";
  for (const std::string_view word : split_any(words, " ")) {
    if (!all_digits(word)) rest.append(word).push_back(' ');
  }
  return rest;
}

}  // namespace

const Phrases& price_words(PriceWord section) {
  static const WordLists lists(kPriceWordSections.all, money_data(), "prices-");
  return lists[section];
}

std::string unknown_price_words(std::string words) {
  for (std::size_t section = 0; section < kPriceWordSections.all.size() && words.size() > 1; ++section) {
    const Phrases& phrases = price_words(static_cast<PriceWord>(section));
    words = phrases.replaced_in(std::move(words), "");
  }
  std::string unknown = " ";
  for (const std::string_view word : split_any(words, " ")) {
    const std::string key(word);
    if (all_digits(word) || price_words(PriceWord::kNet).hold(key) || price_words(PriceWord::kGross).hold(key))
      continue;
    unknown.append(word).push_back(' ');
  }
  return unknown;
}

std::optional<bool> says_tax_is_included(std::string_view text) {
  using enum PriceWord;
  const std::string words = without_numbers(spaced_words(replace_all(text, "+", " plus ")));
  if (words.size() == 1) return std::nullopt;
  // "不含税" (without tax) holds "含税" (with tax).
  bool is_net = price_words(kNet).found_in(words);
  bool is_gross = price_words(kGross).found_in(price_words(kNet).replaced_in(words, ""));
  const std::string marked = price_words(kTax).replaced_in(words, "|");
  if (const std::size_t tax = marked.find('|'); tax != std::string::npos) {
    const std::string before = price_words(kLabel).replaced_in(replace_all(marked.substr(0, tax), " of ", " "), "");
    const std::string_view after = std::string_view(marked).substr(tax + 1);
    // The word before comes first: in "inc VAT plus delivery" the word after is about something else.
    if (price_words(kWithout).end(before)) {
      is_net = true;
    } else if (price_words(kWith).end(before)) {
      is_gross = true;
    } else {
      is_net = is_net || price_words(kWithout).start(after);
      is_gross = is_gross || price_words(kWith).start(after);
    }
  }
  return is_net == is_gross ? std::nullopt : std::optional(is_gross);
}

std::optional<Magnitude> leading_magnitude(std::string_view folded) {
  static const auto magnitudes = [] {
    std::vector<Magnitude> all;
    for (const std::string& entry : price_words(PriceWord::kMagnitude).entries()) {
      const auto sides = split(entry, '=');
      all.push_back({sides.front(), Decimal::parse(sides.back()).value()});
    }
    return all;
  }();
  for (const Magnitude& magnitude : magnitudes) {
    if (!folded.starts_with(magnitude.word)) continue;
    std::size_t at = magnitude.word.size();
    std::size_t first = 0;
    if (at == folded.size() || is_digit(folded[at]) || is_unspaced(next_character(folded, first)) ||
        !is_word_character(next_character(folded, at))) {
      return magnitude;
    }
  }
  return std::nullopt;
}

bool states_measure(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (!is_digit(text[at - 1]) || is_digit(text[at])) continue;
    if (price_words(PriceWord::kMeasure).start(spaced_words(clip(text.substr(at), 12)))) return true;
  }
  return false;
}

}  // namespace pb
