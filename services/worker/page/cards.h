#pragma once

#include <string_view>
#include <vector>

#include "common/domain/money/price_text.h"
#include "services/worker/page/outline.h"
#include "services/worker/reading/record.h"

namespace pb::worker {

// The products of a list of results, read from what the page shows: each card's title, link, image, price and stock.
// Empty for a page that is about one product, or that has only suggestions. Links are as the page writes them.
std::vector<Record> read_cards(const Outline& page, const PriceContext& context, std::string_view query);

}  // namespace pb::worker
