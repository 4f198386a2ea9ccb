#pragma once

#include <span>
#include <string>
#include <vector>

#include "services/worker/page/price_tags.h"

namespace pb::worker {

// An element that shows one product's title and price.
struct Card {
  const Outline::Box* box = nullptr;
  std::size_t title_run = 0;
  std::string title;
  // Empty if it has no link.
  std::string_view link;
  std::span<const PriceTag> tags;
};

// Every card of the page in order, whether it is a result or not. The page and the tags must outlive them.
std::vector<Card> find_cards(const Outline& page, std::span<const PriceTag> tags);

// The address of the link around a run; empty if there is none, or if it only runs a script.
std::string_view link_around(const Outline& page, std::size_t run);

}  // namespace pb::worker
