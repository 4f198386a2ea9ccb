#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/domain/offer/offer.h"

namespace pb {

// The lasting id of each offer that was first given another.
using IdCorrections = std::unordered_map<std::string, std::string>;

// Gives ids to the offers of one list that state none, so that an id stays with its offer when the list is reordered.
//
// An id is made from a name, which is a hash of what describes the offer. Offers with one name are numbered by their
// other details, and last by price. A list is read as a stream, so that order is known only at its end: assign()
// numbers them as they come, and corrections() then says which numbers to exchange. One reader owns it, on one thread.
class DerivedIds {
 public:
  // `separator` stands between a name and its number. The first offer of a name has no number.
  explicit DerivedIds(char separator) : separator_(separator) {}

  void assign(Offer& offer, std::uint64_t name);
  IdCorrections corrections() const;

 private:
  struct Rank {
    std::uint32_t details = 0;
    float price = 0;
    std::uint32_t rest = 0;
    auto operator<=>(const Rank&) const = default;
  };

  std::string id_of(std::uint64_t name, std::size_t place) const;

  char separator_;
  std::unordered_map<std::uint64_t, Rank> first_;
  // For the few names that several offers have: all of them, as they came.
  std::unordered_map<std::uint64_t, std::vector<Rank>> shared_;
};

void correct_ids(const IdCorrections& corrections, std::vector<Offer>& offers);

}  // namespace pb
