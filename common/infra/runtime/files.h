#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "common/infra/base/result.h"

namespace pb {

// The whole file, or why it cannot be read. A file over `bytes_max` is refused.
Result<std::string> read_file(const std::string& path, std::size_t bytes_max);

// Writes a file that only this user can read, and makes its folder. A reader sees the old content or the new, whole.
Result<void> replace_file(const std::string& path, std::string_view content);

// Changes whenever the file is written or replaced; empty if there is no such regular file.
std::string file_version(const std::string& path);

// What the last failed system call reported.
std::string last_system_error();

}  // namespace pb
