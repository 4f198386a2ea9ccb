#pragma once

#include "common/domain/basket/planner.h"
#include "services/lib/basket/gathering.h"

namespace pb::basket {

// All that a basket's answer tells.
struct PricedBasket {
  std::string_view id;
  TimePoint arrival;
  const BasketRequest& request;
  const Gathered& gathered;
  const Market& market;
  const Planned& planned;
};

std::string basket_json(const PricedBasket& basket);

}  // namespace pb::basket
