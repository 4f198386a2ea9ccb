#pragma once

#include <string>

#include "common/config/config.h"
#include "common/infra/base/mutex.h"

namespace pb {
class MetricsPage;
}

namespace pb::config {

// The settings that are in force in a running process, and how the last attempt to replace them went. The process's
// main thread owns and changes it, and any thread may read it. Take one snapshot for each piece of work.
class Live {
 public:
  struct Status {
    UtcTime loaded_at;
    // Why the file as it is now was refused, with its line; empty while the file is in force.
    std::string refusal;
    UtcTime refused_at;
    std::uint64_t reloads = 0;
  };

  explicit Live(Config settings);

  Snapshot current() const;
  Status status() const;
  void write_metrics(MetricsPage& page) const;

  void replace(Config settings);
  // An empty text ends the refusal. Returns whether this is news.
  bool set_refusal(const std::string& why);

 private:
  mutable Mutex mutex_;
  Snapshot current_ GUARDED_BY(mutex_);
  Status status_ GUARDED_BY(mutex_);
};

}  // namespace pb::config
