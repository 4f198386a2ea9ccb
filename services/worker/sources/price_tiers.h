#pragma once

#include "common/config/retailer.h"
#include "services/worker/reading/item.h"

namespace pb::worker {

// Turns the tiers that `list` read into a record into the prices that a buyer pays. A tier that was entered without
// the tax that the shown prices have gets it, or the other way round. A tier that lowers nothing is left out.
void settle_tiers(const config::TierSettings& settings, const config::ListRule& list, const Item& item, Record& record);

}  // namespace pb::worker
