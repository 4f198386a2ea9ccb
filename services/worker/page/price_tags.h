#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/domain/money/price_text.h"
#include "services/worker/page/outline.h"

namespace pb::worker {

// What its label says that an amount is.
enum class PriceRole : std::uint8_t {
  kPrice,
  // "Discount" or "Subscribe and save" stands beside it, which may be its label or only a badge.
  kPerhapsOther,
  kPerhapsConditional,
  kPerMeasure,
  kInstalment,
  // For members or subscribers, or with a coupon.
  kConditional,
  kDeposit,
  kBid,
  // A saving, a charge, a threshold, or what a gift is worth.
  kOther,
};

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
  // "Regular price" and "Now", which settle_labels() weighs against each other.
  bool is_called_regular = false;
  bool is_called_current = false;
  PriceRole role = PriceRole::kPrice;
  // The count in "in 10x" beside the amount; otherwise 0.
  std::int64_t payments = 0;
  // Nothing if no label says.
  std::optional<bool> tax_included;
  // "/ kg", where that stands outside `text`.
  std::string measure;

  bool is_in_doubt() const { return role == PriceRole::kPerhapsOther || role == PriceRole::kPerhapsConditional; }
  bool may_be_price() const { return role == PriceRole::kPrice || is_in_doubt(); }
};

// Those in the runs from `begin` to before `end`, with their labels read. A number counts if it has a currency sign or
// a price's class.
std::vector<PriceTag> find_price_tags(const Outline& page, std::size_t begin, std::size_t end,
                                      const PriceContext& context);

// The text of an element that holds a price, without what is struck through: 42<sup>95</sup> gives "42.95".
std::string price_text_of(const Outline& page, xml::Node element, const PriceContext& context);

}  // namespace pb::worker
