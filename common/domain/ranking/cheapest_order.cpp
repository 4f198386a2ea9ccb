#include "common/domain/ranking/cheapest_order.h"

#include <stdexcept>

#include "common/domain/ranking/shipping.h"
#include "common/infra/base/limits.h"

namespace pb::ranking {
namespace {

std::int64_t round_up(std::int64_t value, std::int64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

bool can_supply(const Offer& offer, std::int64_t quantity) {
  return quantity <= offer.stock.value_or(quantity) && quantity <= offer.max_order.value_or(quantity);
}

Result<Cost, Reason> cost_of(const Offer& offer, const Terms& terms, std::int64_t quantity, const CostBasis& basis) {
  const Line line = cost_line(offer, terms, quantity, basis);
  const auto order = cost_order({&line, 1}, terms, basis);
  if (!order) return order.error();
  return Cost{line, *order};
}

// The thresholds of free shipping, and the minimum order value.
std::vector<Decimal> values_worth_reaching(const Offer& offer, const Terms& terms, const CostBasis& basis) {
  std::vector<Decimal> values;
  for (const auto& term : {terms.free_shipping_from, terms.min_order_value}) {
    if (const auto value = term ? term_in(offer.currency, *term, terms, basis) : std::nullopt) values.push_back(*value);
  }
  for (const ShippingRate& rate : offer.shipping) {
    if (rate.free_from && (rate.country.empty() || rate.country == basis.country)) values.push_back(*rate.free_from);
  }
  return values;
}

// The total rises with the quantity, except where a break starts or shipping becomes free. So the cheapest larger
// order lies at one of those points, or where it first meets the minimum after one.
std::vector<std::int64_t> turning_points(const Line& least, const Terms& terms, const CostBasis& basis) {
  const Offer& offer = *least.offer;
  std::vector<std::int64_t> points;
  const std::vector<Decimal> values = values_worth_reaching(offer, terms, basis);
  const auto add_value_points = [&](const Line& start) {
    for (const Decimal& value : values) {
      const auto about = start.value < value ? quantity_for_value(start, terms, value, basis) : std::nullopt;
      if (!about || *about < start.quantity || *about > kQuantityMax) continue;
      for (const std::int64_t quantity : {*about, *about + 1})
        points.push_back(round_up(quantity, offer.order_multiple));
    }
  };
  add_value_points(least);
  for (const PriceBreak& step : offer.breaks) {
    if (step.from_quantity <= least.quantity) continue;
    points.push_back(round_up(step.from_quantity, offer.order_multiple));
    if (!values.empty()) add_value_points(cost_line(offer, terms, points.back(), basis));
  }
  return points;
}

Result<Cost, Reason> cheapest_from(const Cost& least, const Terms& terms, const CostBasis& basis) {
  const Offer& offer = *least.line.offer;
  const auto key = [](const Cost& cost) { return std::pair(cost.order.subtotal(), cost.line.quantity); };
  Cost best = least;
  for (const std::int64_t quantity : turning_points(least.line, terms, basis)) {
    if (!can_supply(offer, quantity)) continue;
    const auto cost = cost_of(offer, terms, quantity, basis);
    if (!cost || !cost->order.meets_minimum || cost->order.subtotal() > least.order.subtotal()) continue;
    if (best.order.meets_minimum && key(best) <= key(*cost)) continue;
    best = *cost;
    const bool is_cheaper_each = offer.price_at(quantity, basis.time) < offer.price_at(least.line.quantity, basis.time);
    best.extra_for = is_cheaper_each ? ExtraFor::kBreak : ExtraFor::kFreeShipping;
  }
  if (!best.order.meets_minimum) return Reason::kBelowMinimumOrder;
  return best;
}

}  // namespace

Result<Cost, Reason> cheapest_order(const Offer& offer, const Terms& terms, std::int64_t pieces, std::int64_t pack_size,
                                    const CostBasis& basis) {
  const std::int64_t needed = (pieces + pack_size - 1) / pack_size;
  const std::int64_t quantity = round_up(std::max(needed, offer.min_order), offer.order_multiple);
  try {
    auto least = cost_of(offer, terms, quantity, basis);
    if (!least) return least;
    if (!can_supply(offer, quantity)) return Reason::kInsufficientStock;
    if (quantity > needed || needed * pack_size > pieces)
      least->extra_for = offer.min_order > needed ? ExtraFor::kMinimumOrder : ExtraFor::kPack;
    return cheapest_from(*least, terms, basis);
  } catch (const std::overflow_error&) {
    return Reason::kSuspectPrice;
  }
}

}  // namespace pb::ranking
