#pragma once

#include <optional>
#include <vector>

#include "common/domain/offer/offer.h"
#include "services/worker/page/price_tags.h"

namespace pb::worker {

// What a page shows near its heading, for pages whose markup does not say.

// The payable price of the page's own product, unless it is in doubt.
std::optional<PriceTag> choose_visible_price(const Outline& page, const std::vector<PriceTag>& tags);

// Where the page labels `amount` as without tax, the price with tax that stands beside it.
std::optional<PriceTag> with_tax(const Outline& page, const std::vector<PriceTag>& tags, const Decimal& amount);

Availability visible_availability(const Outline& page);

}  // namespace pb::worker
