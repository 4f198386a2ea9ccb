#include "common/domain/ranking/offer_filter.h"

#include <cmath>

#include "common/domain/measure/contents.h"
#include "common/infra/base/text.h"
#include "common/infra/base/word_list.h"

namespace pb::ranking {
namespace {

constexpr double kContentsTolerance = 0.005;

// As spaced_words(), but "Sainsbury's", "Sainsburys" and "Sainsbury" are one word.
std::string singular_words(std::string_view text) {
  const std::string words = spaced_words(replace_all(replace_all(text, "'", ""), "’", ""));
  std::string singular = " ";
  for (std::string_view word : split_any(words, " ")) {
    if (word.size() > 3 && word.ends_with('s') && !word.ends_with("ss")) word.remove_suffix(1);
    singular.append(word).push_back(' ');
  }
  return singular;
}

bool has_any_phrase(const std::string& words, const std::vector<std::string>& phrases) {
  return std::ranges::any_of(phrases, [&](const std::string& phrase) { return contains(words, phrase); });
}

}  // namespace

OfferFilter::OfferFilter(const Filter& filter) : contents_(filter.contents) {
  std::ranges::transform(filter.exclude, std::back_inserter(excluded_), singular_words);
  std::ranges::transform(filter.brands, std::back_inserter(brands_), singular_words);
  if (filter.category.empty()) return;
  const std::string words = singular_words(filter.category);
  for (const std::string_view word : split_any(words, " ")) category_words_.push_back(cat(' ', word, ' '));
}

bool OfferFilter::keeps_category(std::string_view category) const {
  if (category_words_.empty()) return true;
  const std::string words = singular_words(category);
  return std::ranges::all_of(category_words_, [&](const std::string& word) { return contains(words, word); });
}

bool OfferFilter::keeps(const Offer& offer) const {
  if (!keeps_category(offer.category)) return false;
  if (!excluded_.empty() && has_any_phrase(singular_words(offer.title), excluded_)) return false;
  // Many lists name the brand only in the title.
  if (!brands_.empty() && !(offer.brand.empty() ? has_any_phrase(singular_words(offer.title), brands_)
                                                : has(brands_, singular_words(offer.brand))))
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
