#pragma once

#include "common/domain/ranking/order.h"

namespace pb::ranking {

// Why more is bought than was asked for.
enum class ExtraFor : std::uint8_t { kPack, kBreak, kFreeShipping, kMinimumOrder };
inline constexpr auto kExtraForNames = enum_names<ExtraFor>("pack", "break", "free_shipping", "minimum_order");

// An order of one line, which is what a search costs for each offer.
struct Cost {
  Line line;
  Order order;
  std::optional<ExtraFor> extra_for;
};

// The cheapest allowed order of at least `pieces`, where a sales unit has `pack_size` of them, or why there is none.
// More is bought only where that does not raise the total, so never just to reach a minimum order value.
// The offer must have a price.
Result<Cost, Reason> cheapest_order(const Offer& offer, const Terms& terms, std::int64_t pieces, std::int64_t pack_size,
                                    const CostBasis& basis);

}  // namespace pb::ranking
