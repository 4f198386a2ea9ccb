#pragma once

#include "common/config/config.h"
#include "common/infra/http/message.h"

namespace pb::frontend {

// The file at `path` of the built-in page or of the user's `web_root`, the API's description, or a 404.
http::Response serve_site(const config::Frontend& settings, const std::string& path);

}  // namespace pb::frontend
