#pragma once

#include <optional>
#include <span>
#include <vector>

#include "services/worker/page/price_tags.h"

namespace pb::worker {

// The amounts on a page that could be what a product costs. Left out are those whose label shows them to be something
// else, and titles that only look like amounts.
std::vector<PriceTag> find_product_prices(const Outline& page, const PriceContext& context);

// The one of a card's amounts that a buyer pays; nothing if all are former prices.
std::optional<PriceTag> choose_card_price(const Outline& page, std::span<const PriceTag> tags);

}  // namespace pb::worker
