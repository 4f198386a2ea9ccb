#pragma once

#include <span>

#include "common/domain/matching/title.h"

namespace pb::matching {

// One of two titles, and which of its tokens the other also has.
struct Side {
  const Title& title;
  // For each token, the first of the other's that says the same; kAbsent if none does.
  std::vector<std::size_t> partner;

  static constexpr std::size_t kAbsent = SIZE_MAX;
  bool shares(std::size_t token) const { return partner[token] != kAbsent; }
  bool lacks_partner(std::size_t token) const { return title.is_telling(token) && !shares(token); }
  bool shares_every_word() const;
  // Whether the other side has some measure of this one.
  bool shares_a_measure() const;
};

// A query beside an offer. Both titles must outlive it.
class Comparison {
 public:
  Comparison(const Title& asked, const Title& offered);

  Side query;
  Side offer;

  // Pairs each of these tokens of the query that has no partner with a word one edit away. Returns whether it did.
  bool correct(std::span<const std::size_t> misspelt);

  // The offer has every telling word of the query. Words such as "original" need not be there.
  bool offer_has_every_word() const;
  // It would have, if it stated a size.
  bool offer_lacks_only_size() const;
  bool shares_nothing() const;

  // Another capacity, weight or length.
  bool measures_conflict() const;
  // "X2" against "X3", or "Pixel 8" against "Pixel 7".
  bool models_conflict() const;
  // "X2" against "X2 Pro", or "with lens" against "without lens", either way round.
  bool variants_conflict() const;
  // Only one is an upgrade, an academic licence or the like.
  bool editions_conflict() const;
  // The offer lists smaller sizes beside the one asked for, as in "500GB 1TB 2TB".
  bool offer_lists_smaller_sizes(bool has_from_price) const;
  // Each names a colour, or a size, that the other does not, and they share none.
  bool choices_conflict(Role role) const;

  // The offer is something for the product asked for.
  bool offer_is_accessory() const;
  // It is a compatible, refilled or copied version by another maker.
  bool offer_is_substitute() const;
  // What was asked for only comes with the offer, or the offer is what the accessory asked for is meant for.
  bool offer_only_mentions_it() const;

 private:
  void link(std::size_t query_token, std::size_t offer_token);
  void link_runs(std::size_t query_first, std::size_t query_last, std::size_t offer_first, std::size_t offer_last);
  void link_spellings(std::size_t query_token, std::size_t offer_token);
  void link_measures();
};

// Whether a title, taken alone, names an accessory.
bool names_accessory(const Title& title);

}  // namespace pb::matching
