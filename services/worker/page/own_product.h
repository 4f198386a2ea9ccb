#pragma once

#include <vector>

#include "services/worker/page/markup.h"
#include "services/worker/page/page.h"

namespace pb::worker {

// Those of `products` that are the page's own: often one in JSON-LD and the same again in microdata.
std::vector<const MarkedProduct*> find_own_products(const Outline& page, const std::vector<MarkedProduct>& products);

// Takes the price from markup, OpenGraph, embedded state or what is shown, in that order.
PageContent read_own_product(const Outline& page, const std::vector<const MarkedProduct*>& own,
                             const PriceContext& context);

}  // namespace pb::worker
