#pragma once

#include <vector>

#include "common/domain/offer/offer.h"

namespace pb::wire {

// The API promises that a retailer's ids are unique, but a worker written elsewhere may repeat one. The cheapest of
// such offers keeps the id, and the others get "#2", "#3" and so on, so that the order of the reply does not matter.
void number_repeated_ids(std::vector<Offer>& offers);

}  // namespace pb::wire
