#pragma once

#include "services/lib/search/gather.h"

namespace pb::frontend {

// The result so far, on one request.
std::string result_json(const search::Gather& gather);

// A row for each offer, each offer set aside, and each retailer that did not answer.
std::string result_csv(const search::Gather& gather);

std::string retailers_json(const search::RetailerDirectory& retailer_directory);

}  // namespace pb::frontend
