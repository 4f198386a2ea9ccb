#pragma once

#include "common/config/live.h"
#include "common/infra/http/message.h"
#include "services/lib/search/retailer_directory.h"

namespace pb::frontend {

// The answer to /v1/retailers. With `settings`, it also says whether the configuration file is in force.
std::string retailers_json(const search::RetailerDirectory& directory, const config::Live* settings);

// The answer to /v1/retailers/{name}/rejected.
http::Response answer_rejected(const search::RetailerDirectory& directory, std::string_view name);

}  // namespace pb::frontend
