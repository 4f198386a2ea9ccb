#pragma once

#include <functional>

#include "common/domain/basket/model.h"

namespace pb::basket {

// One way to cover a line, from one offer or several.
struct Cover {
  std::vector<Buy> buys;
  // Of the goods, if no other line uses these offers.
  double cost = 0;
};

// The ways that are worth trying, the cheapest first: each offer alone, and the pairs that beat both of their offers.
std::vector<Cover> covers_of(const Model& model, std::size_t line);

// Takes what is cheapest for each unit until the line is covered. `available` gives the sales units that may be had of
// an offer. Nothing if they are too few.
std::optional<Cover> greedy_cover(const Model& model, std::size_t line,
                                  const std::function<std::int64_t(std::size_t offer)>& available);

}  // namespace pb::basket
