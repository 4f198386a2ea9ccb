#include "services/worker/index/row_filter.h"

#include "common/domain/measure/contents.h"
#include "common/domain/ranking/cheapest_order.h"

namespace pb::worker {

RowFilter::RowFilter(const Filter& filter, const Terms& terms, UtcTime now)
    : filter_(filter),
      terms_(terms),
      now_(now),
      words_(filter),
      is_active_(!filter.exclude.empty() || !filter.brands.empty() || !filter.category.empty() || filter.contents ||
                 filter.least_total) {}

bool RowFilter::is_surely_too_cheap(const Offer& offer) const {
  const auto& least = filter_.least_total;
  if (!least || !offer.price || least->currency.value_or(offer.currency) != offer.currency) return false;
  // A worker has no exchange rates. For a country that the front end has yet to guess, the dearest shipping stands in.
  static const Rates no_rates;
  const bool is_open = least->country.empty();
  const ranking::CostBasis basis{is_open ? "ZZ" : least->country, is_open, least->net, now_, &no_rates};
  const auto cost = ranking::cheapest_order(offer, terms_, least->quantity, 1, basis);
  if (!cost) return false;
  const Decimal shipping_left_open = is_open ? cost->order.least_assumed_shipping : Decimal();
  return cost->order.subtotal().rounded(offer.currency.digits()) < least->amount - shipping_left_open;
}

RoughMeasurePrice::RoughMeasurePrice(const Offer& offer) {
  const auto measure = offer.price ? measure_of(offer) : std::nullopt;
  if (!offer.price || !measure) return;
  const Decimal lowest = offer.sale ? std::min(*offer.price, offer.sale->price) : *offer.price;
  price = static_cast<float>(lowest.approximate() / measure->amount.approximate());
  unit = measure->unit;
}

}  // namespace pb::worker
