#pragma once

#include "common/domain/matching/evidence.h"
#include "common/domain/matching/match.h"
#include "common/domain/offer/query.h"

namespace pb::matching {

// A valid barcode that is the whole of `q`, or one of at least 12 digits within it; else empty.
std::string typed_gtin(std::string_view q);

// Whether a barcode is of a range that every shop may number for itself.
bool is_for_own_use(std::string_view gtin);

// What the rules make of one offer.
struct Ruling {
  // What the model may still do with it.
  enum class Leeway : std::uint8_t {
    kNone,
    // It is a match, unless the model finds a much closer one.
    kRank,
    // It is no match, but the model may find it worth showing as uncertain.
    kDoubt,
    kDecide,
    // The query may as well be a few typed words, each of which is meant, so the model must be surer than usual.
    kDecideStrictly,
  };
  Ground ground = Ground::kLacksWords;
  Leeway leeway = Leeway::kNone;
};

// One query, and the rules for the hard facts: identifiers, sizes, packs, editions and accessories. It never changes,
// so threads may share it. The lexicon must outlive it.
class Matcher {
 public:
  Matcher(const Lexicon& lexicon, const Query& query);

  Title read(const Offer& offer) const { return {lexicon_, offer.title, offer.brand, offer.mpn}; }
  // `comparison` is of query() and the offer's title. Where the model has leeway, `evidence` gets the features of
  // codes.
  Ruling rule(const Offer& offer, const Comparison& comparison, bool found_by_gtin, Evidence& evidence) const;
  // Nothing unless the offer has a barcode that can be trusted to decide alone.
  std::optional<Ground> rule_on_barcode(const Offer& offer) const;
  // The tokens of the query that are ordinary words and in none of the titles counted.
  std::vector<std::size_t> unknown_words(const WordStatistics& statistics) const;

  const Title& query() const { return title_; }
  // The barcode given, or typed into `q`.
  const std::string& gtin() const { return gtin_; }
  // Whether the query means one product, unlike "usb cable".
  bool is_specific() const;
  // It reads like another shop's title, so an offer need not have all its words.
  bool is_long() const { return is_long_; }

 private:
  Ground rule_on_identifiers_alone(const Comparison& comparison, bool same_gtin) const;
  Ruling rule_on_words(const Offer& offer, const Comparison& comparison, Evidence& evidence) const;
  Ruling rule_on_every_word(const Comparison& comparison) const;
  Ruling rule_on_some_words(const Comparison& comparison, const Evidence& evidence) const;

  const Lexicon& lexicon_;
  const std::string gtin_;
  const bool has_q_;
  const bool q_is_barcode_;
  // Then the digits may as well be a part number.
  const bool gtin_is_guess_;
  const Title title_;
  const bool is_long_;
  // The model is worth asking about an offer that lacks words.
  const bool tolerates_gaps_;
};

}  // namespace pb::matching
