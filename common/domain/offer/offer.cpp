#include "common/domain/offer/offer.h"

#include <algorithm>

namespace pb {

Decimal Offer::price_at(std::int64_t quantity, UtcTime time) const {
  Decimal listed = price.value();
  for (const PriceBreak& step : breaks) {
    if (step.from_quantity <= quantity) listed = step.price;
  }
  return sale && sale->runs_at(time) ? std::min(listed, sale->price) : listed;
}

bool Offer::can_be_bought() const {
  return price && stock != 0 && (availability == Availability::kInStock || availability == Availability::kUnknown);
}

}  // namespace pb
