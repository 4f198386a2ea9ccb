#pragma once

#include <vector>

#include "common/domain/money/decimal.h"
#include "common/infra/base/time.h"
#include "services/worker/page/schema_graph.h"

namespace pb::worker {

// What reading a schema.org Offer showed, besides what went into its record.
struct OfferTerms {
  // Its price is outside its dates. Shops leave old dates on prices that they still charge, so it may hold even so.
  bool has_lapsed = false;
  // Amounts that do not buy the product, such as a rent or an instalment.
  std::vector<Decimal> other_amounts;
};

// Whether the object states any amount, be it payable or not.
bool states_amount(const SchemaGraph& graph, json::Value offer);

// Fills in the price that buys the product at `now`, with its breaks and shipping. The price stays empty if there is
// none. The record must already have its title and the offer's currency.
OfferTerms read_offer_terms(const SchemaGraph& graph, json::Value offer, UtcTime now, Record& record);

}  // namespace pb::worker
