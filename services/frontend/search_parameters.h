#pragma once

#include "common/infra/http/message.h"
#include "services/lib/search/search_request.h"

namespace pb::frontend {

struct BadParameter {
  std::string name;
  std::string detail;
};

Result<search::SearchRequest, BadParameter> read_search_request(const http::Pairs& parameters,
                                                                const config::Search& settings,
                                                                const search::RetailerDirectory& retailer_directory);

}  // namespace pb::frontend
