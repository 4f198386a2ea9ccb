#pragma once

#include "common/domain/basket/assignment.h"
#include "common/domain/basket/problem.h"

namespace pb::basket {

// What an order has of one offer for one line. Amounts are in the order's currency.
struct OrderItem {
  std::size_t line = 0;
  const ranking::Entry* entry = nullptr;
  std::int64_t quantity = 0;
  // Of one sales unit, at the quantity that all lines take of the offer together.
  Decimal price;
  Decimal goods;
  std::optional<ranking::ExtraFor> extra_for;
};

struct PlannedOrder {
  const Problem::Seller* shop = nullptr;
  // By line.
  std::vector<OrderItem> items;
  // In the order's currency.
  ranking::Order amounts;
  std::optional<Decimal> to_free_shipping;
  // In the result's currency.
  Decimal total;
  Decimal assumed_shipping;
  Decimal assumed_tax;
};

// A purchase as the exact costing code prices it. It points into its problem.
struct Plan {
  Purchase purchase;
  // By retailer.
  std::vector<PlannedOrder> orders;
  std::vector<bool> covered;
  Decimal total;
  // The shipping and tax that are assumed beyond the total.
  Decimal assumed;

  Score score() const;
};

// Nothing if the purchase breaks a rule: a quantity that cannot be ordered, a line covered in part, or a minimum.
std::optional<Plan> price_purchase(const Problem& problem, Purchase purchase);

}  // namespace pb::basket
