#pragma once

#include "common/domain/basket/market.h"
#include "common/domain/basket/model.h"

namespace pb::basket {

// A market's usable offers as a model, and what is needed to price the model's plans exactly. The market must outlive
// it.
struct Problem {
  struct Seller {
    std::string_view retailer;
    const Terms* terms = nullptr;
    Currency currency = kUsDollar;
    // Into the result's currency.
    Conversion conversion;
    // The rate that is assumed for net prices that state none.
    Decimal assumed_tax_percent;
  };

  const Market* market = nullptr;
  Model model;
  // In the order of the model's offers, shops and retailers.
  std::vector<const ranking::Entry*> entries;
  std::vector<Seller> shops;
  std::vector<std::string_view> retailers;
  // What a parcel of unknown cost is taken for, in the result's currency. Zero if no offer states its shipping.
  Decimal assumed_parcel;
};

Problem state_problem(const Market& market, std::optional<std::size_t> max_retailers);

// What one offer's shipping adds to an order of that value, stated or assumed, in the result's currency.
Decimal parcel_cost(const Problem& problem, std::size_t shop, ranking::Line line, const Decimal& order_value);

}  // namespace pb::basket
