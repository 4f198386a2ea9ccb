#pragma once

#include "common/config/config.h"
#include "common/infra/http/message.h"

namespace pb::frontend {

// The file at `path` of the built-in page or of the user's `web_root`, or a 404.
http::Response serve_site(const config::Config& settings, const std::string& path);

http::Response api_description();

}  // namespace pb::frontend
