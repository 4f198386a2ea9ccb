#pragma once

#include "common/domain/ranking/buyer_options.h"
#include "common/domain/ranking/line.h"
#include "common/infra/base/result.h"

namespace pb::ranking {

// What it costs to ship one offer, as its retailer states it, in the offer's currency.
struct Shipping {
  // Nothing if it is not known.
  std::optional<Decimal> cost;
  // Where the cost is not known but other countries have a rate, the highest of those.
  Decimal least_assumed;
  // False where nothing says that the retailer's free shipping covers this offer or country.
  bool can_be_free = true;
};

// The cheapest rate for the basis's country in an order of that `value`, or why the offer cannot be shipped.
Result<Shipping, Reason> shipping_of(const Offer& offer, const Terms& terms, const Decimal& value,
                                     const CostBasis& basis);

// An amount of the terms in the currency of an order. Nothing if there is no exchange rate.
std::optional<Decimal> term_in(Currency currency, const Decimal& amount, const Terms& terms, const CostBasis& basis);

}  // namespace pb::ranking
