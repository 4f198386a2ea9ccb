#pragma once

#include <string>

#include "common/infra/base/time.h"

namespace pb::config {

// Tells from regular looks when a file has changed and its writer has finished. It follows symbolic links at every
// look, so a link that is pointed elsewhere, as in a Kubernetes ConfigMap, is a change. One thread uses it.
class ChangeWatch {
 public:
  // A file that is written in several steps is taken to be finished after this long without one.
  static constexpr Duration kRest = 400ms;
  // A writer that keeps the file open is waited for this long.
  static constexpr Duration kWriterPatience = 30s;

  // The file as it is now counts as read.
  explicit ChangeWatch(std::string path);
  ChangeWatch(const ChangeWatch&) = delete;
  ChangeWatch& operator=(const ChangeWatch&) = delete;
  ~ChangeWatch();

  // Whether the file differs from what was read, and is at rest.
  bool is_due(TimePoint now);
  // Whether the file is still as it was at the last look.
  bool is_unchanged() const;
  bool has_unread_change() const { return version_ != version_read_; }
  // The file as it was at the last look counts as read.
  void note_read() { version_read_ = version_; }
  TimePoint changed_at() const { return changed_at_; }

 private:
  void follow_writers();

  const std::string path_;
  // Of inotify, which only tells whether a writer has the file open. Without it, changes are still noticed.
  const int events_;
  int watch_ = -1;
  bool has_writer_ = false;
  std::string version_;
  std::string version_read_;
  TimePoint changed_at_;
};

}  // namespace pb::config
