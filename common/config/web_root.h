#pragma once

#include <string>
#include <vector>

#include "common/config/node.h"

// Anyone may read what lies under `frontend.web_root`, so nothing private may lie there.
namespace pb::config {

// The configuration file, and each file or folder that its retailers, datasources and broker name.
std::vector<std::string> private_paths(const Node& root, const std::string& config_path);

// Throws ConfigError if the root holds one of the paths. An empty root or path is ignored.
void refuse_to_publish(const std::string& web_root, const std::vector<std::string>& paths);

}  // namespace pb::config
