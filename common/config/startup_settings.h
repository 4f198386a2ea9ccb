#pragma once

#include <string>
#include <vector>

#include "common/config/node.h"

namespace pb::config {

// Some settings, such as addresses and the store, are read only when a process starts. This puts them back in `root` as
// they are in `at_start`, and returns the names of those that differed, such as "frontend.listen".
std::vector<std::string> restore_startup_settings(Node& root, const Node& at_start);

}  // namespace pb::config
