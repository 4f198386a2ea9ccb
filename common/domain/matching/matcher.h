#pragma once

#include <span>

#include "common/domain/matching/evidence.h"
#include "common/domain/offer/query.h"

namespace pb::matching {

enum class Verdict : std::uint8_t { kIdentifier, kTitle, kUncertain, kAccessory, kDifferent };

struct Match {
  Verdict verdict = Verdict::kDifferent;
  // Why, in a few words.
  std::string_view why;
  // Log-odds, where the fitted model decided.
  std::optional<double> score;
  // It was found by correcting a word of the query.
  bool corrected_spelling = false;

  bool is_same_product() const { return verdict <= Verdict::kTitle; }
};

// A valid barcode that is the whole of `q`, or one of at least 12 digits within it; else empty.
std::string typed_gtin(std::string_view q);

// Judges offers against one query. It never changes, so threads may share it. The lexicon must outlive it.
class Matcher {
 public:
  Matcher(const Lexicon& lexicon, const Query& query, const Weights& weights = Weights::fitted());

  Title read(const Offer& offer) const { return {lexicon_, offer.title, offer.brand, offer.mpn}; }
  // `title` is what read() gave for the offer.
  Match judge(const Offer& offer, const Title& title, bool found_by_gtin = false) const;

  const Title& query() const { return title_; }
  // The barcode given, or typed into `q`.
  const std::string& gtin() const { return gtin_; }
  // Whether the query means one product, unlike "usb cable".
  bool is_specific() const;

 private:
  Match judge_identifiers_alone(const Title& title, bool same_gtin) const;
  Match judge_words(const Offer& offer, const Title& title) const;
  Match judge_loosely(const Comparison& comparison) const;

  const Lexicon& lexicon_;
  const Weights& weights_;
  const std::string gtin_;
  const bool has_q_;
  // Then the digits may as well be a part number.
  const bool gtin_is_guess_;
  const Title title_;
  // It reads like another shop's title, so an offer need not have all its words.
  const bool is_long_;
};

// A retailer that has a close match does not also have the product under a much poorer one. This demotes those.
void keep_likeliest(std::span<Match> matches);

// A condition in the title counts, unless the offer states a worse one.
Condition condition_of(const Offer& offer, const Title& title);

}  // namespace pb::matching
