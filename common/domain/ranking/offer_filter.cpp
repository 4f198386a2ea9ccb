#include "common/domain/ranking/offer_filter.h"

#include <cmath>

#include "common/domain/measure/contents.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb::ranking {
namespace {

constexpr double kContentsTolerance = 0.005;

// Folded words with a space before each, and no plural "s". In a script without spaces, each character is a word.
std::string spaced_words(std::string_view text) {
  const std::string folded = fold(text);
  std::string words;
  std::size_t length = 0;
  const auto end_word = [&] {
    if (length > 3 && words.ends_with('s') && !words.ends_with("ss")) words.pop_back();
    length = 0;
  };
  for (std::size_t at = 0; at < folded.size();) {
    const char32_t character = next_character(folded, at);
    if (character == U'\'' || character == U'’') continue;
    if (!is_word_character(character) || is_unspaced(character)) end_word();
    if (!is_word_character(character)) continue;
    if (length++ == 0) words += ' ';
    append_character(words, character);
    if (is_unspaced(character)) end_word();
  }
  end_word();
  return words + ' ';
}

bool has_any_phrase(const std::string& words, const std::vector<std::string>& phrases) {
  return std::ranges::any_of(phrases, [&](const std::string& phrase) { return contains(words, phrase); });
}

}  // namespace

OfferFilter::OfferFilter(const Filter& filter) : contents_(filter.contents) {
  std::ranges::transform(filter.exclude, std::back_inserter(excluded_), spaced_words);
  std::ranges::transform(filter.brands, std::back_inserter(brands_), spaced_words);
  if (filter.category.empty()) return;
  const std::string words = spaced_words(filter.category);
  for (const std::string_view word : split_any(words, " ")) category_words_.push_back(cat(' ', word, ' '));
}

bool OfferFilter::keeps(const Offer& offer) const {
  if (!category_words_.empty()) {
    const std::string words = spaced_words(offer.category);
    if (!std::ranges::all_of(category_words_, [&](const std::string& word) { return contains(words, word); }))
      return false;
  }
  if (!excluded_.empty() && has_any_phrase(spaced_words(offer.title), excluded_)) return false;
  // Many lists name the brand only in the title.
  if (!brands_.empty() && !(offer.brand.empty() ? has_any_phrase(spaced_words(offer.title), brands_)
                                                : has(brands_, spaced_words(offer.brand))))
    return false;
  if (!contents_) return true;
  const auto measure = measure_of(offer);
  return measure && same_contents(*measure, *contents_);
}

bool same_contents(const Measure& a, const Measure& b) {
  const double x = a.amount.approximate();
  return a.unit == b.unit && std::abs(x - b.amount.approximate()) <= kContentsTolerance * x;
}

}  // namespace pb::ranking
