#pragma once

#include "services/lib/search/gather.h"

namespace pb::frontend {

// The result so far, on one line.
std::string result_json(const Gather& gather);

// A row for each offer, each offer set aside, and each retailer that did not answer.
std::string result_csv(const Gather& gather);

std::string retailers_json(const Roster& roster);

}  // namespace pb::frontend
