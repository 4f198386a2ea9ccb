#pragma once

#include <bitset>

#include "common/domain/matching/title.h"

namespace pb::matching {

// What is kept of an offer to group it with others. Sets of words are hashed to bits, so comparing takes nanoseconds.
class Fingerprint {
 public:
  Fingerprint() = default;
  Fingerprint(const Offer& offer, const Title& title);

  bool same_product(const Fingerprint& other) const;
  // Nothing stated tells the two apart in value: no barcode, capacity or size.
  bool comparable(const Fingerprint& other) const;

 private:
  using Set = std::bitset<256>;

  std::uint64_t gtin_ = 0;
  std::uint64_t mpn_ = 0;
  std::uint64_t brand_ = 0;
  Set words_;
  Set models_;
  Set measures_;
  Set colours_;
  Set variants_;
};

}  // namespace pb::matching
