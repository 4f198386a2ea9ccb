#pragma once

#include "common/domain/basket/model.h"

namespace pb::basket {

// A shop's order, as the quantities of the shop's offers in the order of Shop::offers.
struct ShopOrder {
  std::vector<std::int64_t> quantities;
  // With shipping.
  double cost = 0;
};

enum class TopUp : std::uint8_t { kToMinimum, kAlsoToSaveShipping };

// Adds to an order what its minimum demands and, if asked, what costs less than the shipping that it saves. It adds
// only offers of the lines that are `covered`. Nothing if the minimum cannot be met.
std::optional<ShopOrder> top_up(const Model& model, const Shop& shop, std::vector<std::int64_t> quantities,
                                const std::vector<bool>& covered, TopUp goal);

}  // namespace pb::basket
