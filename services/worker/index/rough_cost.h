#pragma once

#include <array>

#include "common/domain/offer/offer.h"

namespace pb::worker {

// A worker does not know how many the buyer wants, so where it must cut a list it keeps the cheapest for each of these
// quantities. The last stands for any large one.
inline constexpr std::array<std::int64_t, 5> kProbedQuantities = {1, 10, 100, 1000, 1'000'000};
// How many it keeps for each but the first, which gets all the remaining places.
inline constexpr std::size_t kKeptPerQuantity = 25;

// Roughly what a piece costs delivered, for each probed quantity. Only the order of such costs matters.
using RoughCosts = std::array<float, kProbedQuantities.size()>;
RoughCosts rough_costs(const Offer& offer, std::int64_t pack_size, bool on_sale);

}  // namespace pb::worker
