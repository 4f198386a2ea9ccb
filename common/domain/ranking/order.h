#pragma once

#include <span>

#include "common/domain/ranking/buyer_options.h"
#include "common/domain/ranking/line.h"
#include "common/infra/base/result.h"

namespace pb::ranking {

// What one retailer charges for some lines together, in their currency and not yet rounded.
struct Order {
  Decimal goods;
  std::optional<Decimal> tax;
  // Nothing if it is not known.
  std::optional<Decimal> shipping;
  // Where shipping is not known, the least that it should be taken for.
  Decimal least_assumed_shipping;
  // The part of the sum that stands as written, since its rate of tax is needed and not known.
  Decimal of_unknown_tax;
  bool meets_minimum = true;

  Decimal subtotal() const { return goods + tax.value_or(Decimal()) + shipping.value_or(Decimal()); }
};

// The threshold and the minimum apply to the whole order. Shipping counts once for each seller, at the highest of that
// seller's lines. There must be a line, and all must have one currency.
Result<Order, Reason> cost_order(std::span<const Line> lines, const Terms& terms, const CostBasis& basis);

}  // namespace pb::ranking
