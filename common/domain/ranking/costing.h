#pragma once

#include "common/domain/money/rates.h"
#include "common/domain/offer/retailer_reply.h"
#include "common/domain/ranking/buyer_options.h"
#include "common/infra/base/result.h"

namespace pb::ranking {

// One order, exact and in the offer's currency.
struct Cost {
  std::int64_t order_quantity = 1;
  // Of one sales unit at that quantity.
  Decimal price;
  // After discount, with any order fee.
  Decimal goods;
  std::optional<Decimal> tax;
  std::optional<Decimal> shipping;

  Decimal sum() const { return goods + tax.value_or(Decimal()) + shipping.value_or(Decimal()); }
};

// The cheapest allowed order of at least `needed` sales units, or why there is none. The offer must have a price.
// `rates` serve where shipping or terms are stated in another currency than the price.
Result<Cost, Reason> cheapest_order(const Offer& offer, const Terms& terms, std::int64_t needed,
                                    const BuyerOptions& buyer, const Rates& rates);

}  // namespace pb::ranking
