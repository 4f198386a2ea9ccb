#include "common/domain/basket/model.h"

#include <algorithm>

namespace pb::basket {

Lot ModelOffer::lot_in(const Tier& tier, std::int64_t quantity) const {
  const auto count = static_cast<double>(quantity);
  return {quantity, fee_cost + count * tier.cost_each, fee_value + count * tier.value_each};
}

Lot ModelOffer::lot_of(std::int64_t quantity) const {
  if (quantity == 0) return {};
  return lot_in(*std::ranges::lower_bound(tiers, quantity, {}, &Tier::most), quantity);
}

Lot ModelOffer::cheapest_lot(std::int64_t needed) const {
  if (needed == 0) return {};
  const std::int64_t least = step == 1 ? needed : round_up_to(needed, step);
  Lot best;
  for (const Tier& tier : tiers) {
    if (tier.most < least) continue;
    const Lot lot = lot_in(tier, std::max(least, tier.least));
    if (best.quantity == 0 || lot.cost < best.cost - kTolerance) best = lot;
  }
  return best;
}

std::size_t Shop::level_at(double value) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(thresholds, value + kTolerance) - thresholds.begin());
}

double Shop::value_for(std::size_t level) const {
  return level == 0 ? minimum : std::max(minimum, thresholds[level - 1]);
}

double Shop::shipping(std::size_t level, std::span<const int> offers_in_parcel) const {
  double sum = 0;
  double dearest = 0;
  for (std::size_t i = 0; i < parcels.size(); ++i) {
    if (i > 0 && parcels[i].seller != parcels[i - 1].seller) {
      sum += dearest;
      dearest = 0;
    }
    if (offers_in_parcel[i] > 0) dearest = std::max(dearest, parcels[i].cost_at_level[level]);
  }
  return sum + dearest;
}

}  // namespace pb::basket
