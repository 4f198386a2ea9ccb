#pragma once

#include <cstddef>
#include <string>

#include "common/infra/base/result.h"

namespace pb {

// The whole file, or why it cannot be read. A file over `bytes_max` is refused.
Result<std::string> read_file(const std::string& path, std::size_t bytes_max);

// Changes whenever the file is written or replaced; empty if there is no such regular file.
std::string file_version(const std::string& path);

// What the last failed system call reported.
std::string last_system_error();

}  // namespace pb
