#pragma once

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
};

// A query beside an offer. Both titles must outlive it.
class Comparison {
 public:
  Comparison(const Title& asked, const Title& offered);

  Side query;
  Side offer;

  // The offer has every telling word of the query.
  bool offer_has_every_word() const;
  bool shares_nothing() const;

  // Another capacity, weight or length.
  bool measures_conflict() const;
  // "X2" against "X3", or "Pixel 8" against "Pixel 7".
  bool models_conflict() const;
  // "X2" against "X2 Pro", either way round.
  bool variants_conflict() const;
  // Each names a colour, or a size, that the other does not, and they share none.
  bool choices_conflict(Role role) const;

  // The offer is something for the product asked for.
  bool offer_is_accessory() const;
  // What was asked for only comes with the offer, or the offer is what the accessory asked for is meant for.
  bool offer_only_mentions_it() const;

 private:
  void link(std::size_t query_token, std::size_t offer_token);
  void link_spellings(std::size_t query_token, std::size_t offer_token);
  void link_measures();
};

// Whether a title, taken alone, names an accessory.
bool names_accessory(const Title& title);

}  // namespace pb::matching
