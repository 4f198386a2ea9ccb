#include "services/worker/sources/file_watch.h"

#include <sys/stat.h>

#include "common/infra/runtime/files.h"

namespace pb::worker {

FileState FileState::of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  return {file_version(path), status.st_ino, status.st_size};
}

bool FileWatch::is_due(FileState now) {
  const bool is_at_rest = now.version == last_.version;
  // A file that is still being written keeps its inode and grows. One that is replaced again and again never rests.
  const bool is_growing = now.inode == last_.inode && now.size > last_.size;
  replacements_ = is_at_rest ? 0 : replacements_ + (is_growing ? 0 : 1);
  last_ = std::move(now);
  return last_.version != version_read_ && (is_at_rest || (!is_growing && replacements_ >= 2));
}

}  // namespace pb::worker
