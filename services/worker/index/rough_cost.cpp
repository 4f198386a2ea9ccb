#include "services/worker/index/rough_cost.h"

#include <algorithm>
#include <limits>

namespace pb::worker {

RoughCosts rough_costs(const Offer& offer, std::int64_t pack_size, bool on_sale) {
  RoughCosts costs{};
  if (!offer.price) return costs;
  constexpr double kNone = std::numeric_limits<double>::infinity();
  double shipping = kNone;
  for (const ShippingRate& rate : offer.shipping) {
    if (rate.cost) shipping = std::min(shipping, rate.cost->amount.approximate());
  }
  const double extras = (shipping == kNone ? 0 : shipping) + offer.order_fee.approximate();
  const double listed = offer.price->approximate();
  const double ceiling = on_sale && offer.sale ? offer.sale->price.approximate() : kNone;
  for (std::size_t probe = 0; probe < costs.size(); ++probe) {
    const std::int64_t pieces = kProbedQuantities[probe];
    const std::int64_t units = std::max((pieces + pack_size - 1) / pack_size, offer.min_order);
    double goods = std::min(listed, ceiling) * static_cast<double>(units);
    // Buying more may reach a break.
    for (const PriceBreak& step : offer.breaks) {
      goods = std::min(goods, step.price.approximate() * static_cast<double>(std::max(units, step.from_quantity)));
    }
    costs[probe] = static_cast<float>((goods + extras) / static_cast<double>(pieces));
  }
  return costs;
}

}  // namespace pb::worker
