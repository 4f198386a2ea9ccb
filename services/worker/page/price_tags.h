#pragma once

#include <string>
#include <vector>

#include "common/domain/money/price_text.h"
#include "services/worker/page/outline.h"

namespace pb::worker {

// An amount of money that a page shows, put together from the elements that it was split over.
struct PriceTag {
  std::string text;
  Decimal amount;
  // Its first run, and the one after its last.
  std::size_t begin = 0;
  std::size_t end = 0;
  bool has_sign = false;
  bool is_lowest_of_range = false;
  // Struck through, or labelled as an earlier or a list price.
  bool is_former = false;
  // Only its class says so, which some themes also give to a price that was never reduced.
  bool is_former_by_class = false;
};

// Those in the runs from `begin` to before `end`. A number counts if it has a currency sign or a price's class.
std::vector<PriceTag> find_price_tags(const Outline& page, std::size_t begin, std::size_t end,
                                      const PriceContext& context);

// The text of an element that holds a price, without what is struck through: 42<sup>95</sup> gives "42.95".
std::string price_text_of(const Outline& page, xml::Node element, const PriceContext& context);

// The label before a tag and the words within it: "You save: $5".
Words words_around(const Outline& page, const PriceTag& tag);

}  // namespace pb::worker
