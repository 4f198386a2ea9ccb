#pragma once

#include <optional>
#include <vector>

#include "common/domain/offer/offer.h"
#include "services/worker/page/price_tags.h"

namespace pb::worker {

// What a page shows near its heading, for pages whose markup does not say.

// The payable price of the page's own product, unless it is in doubt.
std::optional<PriceTag> choose_visible_price(const Outline& page, const std::vector<PriceTag>& tags);

// What the product's buttons say. It is empty if one of them buys the product now.
struct BuyBox {
  // Sold out, or only to be ordered in advance. This holds even against the page's markup.
  std::optional<Availability> refusal;
  // The product can only be bid for.
  bool is_auction = false;
};

BuyBox read_buy_box(const Outline& page);

// For the short text of a button or a badge.
bool says_preorder(std::string_view text);
bool asks_for_bid(std::string_view text);

Availability visible_availability(const Outline& page);

}  // namespace pb::worker
