#pragma once

#include "common/domain/matching/comparison.h"
#include "common/domain/matching/word_statistics.h"

namespace pb::matching {

// Whether a title that has every word of a short query also names that kind of thing.
enum class KindFit : std::uint8_t {
  // The query names a model or a brand's product, or nothing that is known as a kind of thing.
  kNotAsked,
  // "Salted Butter" for "butter".
  kSame,
  // "Peanut Butter", but also "Cheddar Cheese" for "cheese".
  kQualified,
  // "Butter Beans", "Kippers in Butter".
  kOther,
};

// `catalogue` is null for a retailer that has none, and then only the word lists tell which words name a kind.
KindFit kind_fit(const Comparison& comparison, const WordStatistics* catalogue);

// What things of one kind mostly have in common. Each is a hash, or 0 if the offer does not state it.
struct KindTraits {
  KindTraits(const Offer& offer, const Title& title);

  std::uint64_t category = 0;
  // Whether it is sold by weight or by volume.
  std::uint64_t dimension = 0;
};

// The positions of those that differ from nearly all the rest, as a tin of evaporated milk does among bottles of milk.
std::vector<std::size_t> find_outliers(std::span<const KindTraits> offers);

}  // namespace pb::matching
