#pragma once

#include "services/frontend/paging.h"
#include "services/lib/search/search_result.h"

namespace pb::frontend {

std::string result_json(const search::SearchResult& result, const Page& page);

// A row for each offer, each offer set aside, and each retailer that did not answer in full.
std::string result_csv(const search::SearchResult& result, const Page& page);

}  // namespace pb::frontend
