#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/domain/money/price_text.h"
#include "common/domain/offer/offer.h"
#include "services/worker/reading/record.h"

namespace pb::worker {

// What one shipping cell says.
struct ShippingText {
  std::optional<Money> cost;
  // "Free over 50"
  std::optional<Decimal> free_from;
  bool is_collection_only = false;
  // It says something, but not what delivery costs.
  bool is_unreadable = false;
};

// The context must have a currency.
ShippingText read_shipping_text(const Cell& cell, const PriceContext& context);

// Sets the offer's shipping from the record, and adds a warning for each rate that is dropped.
void read_shipping(const Record& record, const PriceContext& context, Offer& offer, std::vector<std::string>& warnings);

}  // namespace pb::worker
