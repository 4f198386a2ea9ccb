#pragma once

#include <array>
#include <bitset>

#include "common/domain/matching/title.h"

namespace pb::matching {

// What is kept of an offer to group it with others. Sets of words are hashed to bits, so comparing takes nanoseconds.
class Fingerprint {
 public:
  Fingerprint() = default;
  Fingerprint(const Offer& offer, const Title& title);

  // Whether the two may well be one product.
  bool same_product(const Fingerprint& other) const;
  // Whether they surely are: they have one identifier, or the very same words. Where a model names the product, and
  // `by_model` allows it, the other words may differ somewhat.
  bool surely_same_product(const Fingerprint& other, bool by_model) const;
  // Nothing stated tells the two apart in value: no barcode, capacity or size.
  bool comparable(const Fingerprint& other) const;

  bool has_barcode() const { return gtin_ != 0; }
  // Equal for fingerprints that are equal.
  std::uint64_t digest() const;
  // Two fingerprints that are surely the same product nearly always share one of these. Zero is no key.
  std::array<std::uint64_t, 5> keys() const { return {gtin_, mpn_, all_words_, model_keys_[0], model_keys_[1]}; }

 private:
  void read_all_words(const Title& title);

  using Set = std::bitset<256>;

  std::uint64_t gtin_ = 0;
  std::uint64_t mpn_ = 0;
  std::uint64_t brand_ = 0;
  // Of every word but the measures, with the brand's, in any order.
  std::uint64_t all_words_ = 0;
  // Of the first words that are more surely models than a bare number is.
  std::array<std::uint64_t, 2> model_keys_{};
  Set words_;
  Set models_;
  Set measures_;
  Set colours_;
  Set variants_;
};

}  // namespace pb::matching
