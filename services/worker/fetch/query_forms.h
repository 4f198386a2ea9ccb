#pragma once

#include <vector>

#include "common/config/retailer.h"
#include "common/domain/offer/query.h"

namespace pb::worker {

// The ways to put one query to a shop, to be tried in turn until one finds something.
struct QueryForms {
  std::vector<Query> forms;
  // Each form finds only a part of what the query means, so one whose results were cut off is not enough.
  bool are_parts = false;
};

// A barcode comes without spaces, in each length that a shop may have stored. For a shop that looks for its query as
// one piece of text, the most telling words come singly. No forms means that the query is to be sent as it is.
QueryForms forms_of(const Query& query, const config::QueryStyle& style);

}  // namespace pb::worker
