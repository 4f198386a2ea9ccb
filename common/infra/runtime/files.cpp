#include "common/infra/runtime/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "common/infra/base/handle.h"
#include "common/infra/base/text.h"

namespace pb {

Result<std::string> read_file(const std::string& path, std::size_t bytes_max) {
  const Handle<std::FILE, std::fclose> file(std::fopen(path.c_str(), "rbe"));
  if (!file) return Error{cat("cannot read ", path, ": ", last_system_error())};
  std::string content;
  std::array<char, 16384> block{};
  while (std::feof(file.get()) == 0) {
    content.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (std::ferror(file.get()) != 0) return Error{cat("cannot read ", path, ": ", last_system_error())};
    if (content.size() > bytes_max) return Error{cat(path, " is larger than the limit of ", bytes_max, " bytes")};
  }
  return content;
}

Result<void> replace_file(const std::string& path, std::string_view content) {
  std::error_code error;
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(), error);
  if (error) return Error{cat("cannot make the folder of ", path, ": ", error.message())};
  std::string draft = path + ".XXXXXX";
  const int file = mkostemp(draft.data(), O_CLOEXEC);
  const bool written = file >= 0 && write(file, content.data(), content.size()) == std::ssize(content);
  if (file >= 0 && close(file) == 0 && written && std::rename(draft.c_str(), path.c_str()) == 0) return {};
  Error failure{cat("cannot write ", path, ": ", last_system_error())};
  if (file >= 0) unlink(draft.c_str());
  return failure;
}

std::string file_version(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  return cat(status.st_ino, ' ', status.st_size, ' ', status.st_ctim.tv_sec, '.', status.st_ctim.tv_nsec);
}

std::string last_system_error() { return std::generic_category().message(errno); }

}  // namespace pb
