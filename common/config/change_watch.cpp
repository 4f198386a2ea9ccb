#include "common/config/change_watch.h"

#include <sys/inotify.h>
#include <unistd.h>

#include "common/infra/runtime/files.h"

namespace pb::config {

ChangeWatch::ChangeWatch(std::string path)
    : path_(std::move(path)),
      events_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)),
      version_(file_version(path_)),
      version_read_(version_) {
  follow_writers();
}

ChangeWatch::~ChangeWatch() {
  if (events_ >= 0) close(events_);
}

bool ChangeWatch::is_due(TimePoint now) {
  if (std::string version = file_version(path_); version != version_) {
    version_ = std::move(version);
    changed_at_ = now;
  }
  follow_writers();
  return has_unread_change() && now - changed_at_ >= (has_writer_ ? kWriterPatience : kRest);
}

bool ChangeWatch::is_unchanged() const { return file_version(path_) == version_; }

void ChangeWatch::follow_writers() {
  if (events_ < 0) return;
  // The same file gives the same watch, and one that has taken its place gives another.
  if (const int watch = inotify_add_watch(events_, path_.c_str(), IN_MODIFY | IN_CLOSE_WRITE); watch != watch_) {
    if (watch_ >= 0) inotify_rm_watch(events_, watch_);
    watch_ = watch;
    has_writer_ = false;
  }
  // The events of a file carry no name, so each has this size.
  for (inotify_event event{}; read(events_, &event, sizeof event) == sizeof event;) {
    if (event.wd == watch_) has_writer_ = (event.mask & IN_MODIFY) != 0;
  }
}

}  // namespace pb::config
