#pragma once

#include <cstdint>
#include <string>

namespace pb::worker {

// What one look at a file shows. All is zero or empty for a file that is not there.
struct FileState {
  // Differs after any change.
  std::string version;
  std::uint64_t inode = 0;
  std::int64_t size = 0;

  static FileState of(const std::string& path);
};

// Decides from regular looks at a feed's file when to read it again. Its source owns it, and calls it on the loop.
class FileWatch {
 public:
  // Whether the file differs from what was read, and is not in the middle of being written.
  bool is_due(FileState now);
  void note_read(const FileState& state) { version_read_ = state.version; }

 private:
  FileState last_;
  std::string version_read_;
  // Looks in a row at which the file had been written anew.
  int replacements_ = 0;
};

}  // namespace pb::worker
