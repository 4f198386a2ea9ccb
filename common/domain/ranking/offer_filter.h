#pragma once

#include "common/domain/offer/filter.h"
#include "common/domain/offer/offer.h"

namespace pb::ranking {

// Applies a search's filters by word, brand, category and contents. Workers and front ends share it, so they agree.
class OfferFilter {
 public:
  explicit OfferFilter(const Filter& filter);

  bool keeps(const Offer& offer) const;
  bool keeps_category(std::string_view category) const;

 private:
  // Each is folded, with a space before every word.
  std::vector<std::string> excluded_;
  std::vector<std::string> brands_;
  std::vector<std::string> category_words_;
  std::optional<Measure> contents_;
};

// Whether two contents are the same once converted, as a pound and 454 g are.
bool same_contents(const Measure& a, const Measure& b);

}  // namespace pb::ranking
