#pragma once

#include <sys/types.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/infra/base/backoff.h"
#include "common/infra/base/mutex.h"
#include "common/infra/runtime/metrics.h"
#include "services/cli/signals.h"
#include "services/cli/supervision.h"

namespace pb::cli {

// Keeps copies of this executable running, and restarts those that end. The `up` command owns it, and calls it on the
// main thread. Only metrics() may be called from others.
class Supervisor {
 public:
  struct Job {
    // Unique, and the same for as long as the child is wanted. It labels the child's metrics.
    std::string id;
    // For the log.
    std::string name;
    // Children stop in the order of their stages, each stage once the last has exited.
    int stage = 0;
    std::vector<std::string> arguments;
    // It serves the metrics of all children as its own, so its series get no label. Only one child may.
    bool serves_all_metrics = false;
  };
  // Called several times a second, with true after SIGHUP.
  using Look = std::function<void(bool at_once)>;

  explicit Supervisor(Signals& signals);
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor();

  // Passes the orders to every child, and starts those that are new. One that is no longer among the jobs gets some
  // seconds to finish, and is then stopped.
  Result<void> direct(const Orders& orders, std::vector<Job> jobs);
  // Until it is asked to stop, or until one of the first children cannot start at all. Returns the exit status.
  int run(const Look& look);
  // Those of all children, and the supervisor's own.
  std::string metrics();

 private:
  struct Child {
    Job job;
    // If it fails as soon as it starts, everything stops.
    bool is_essential = false;
    // When it is to be stopped, because it is no longer wanted.
    std::optional<TimePoint> stop_at;
    bool was_told_to_stop = false;
    pid_t pid = 0;
    TimePoint started;
    TimePoint next_start;
    Backoff backoff{100ms, 30s};
  };
  struct Scraped {
    std::shared_ptr<MetricsLink> link;
    std::uint64_t restarts = 0;
    bool is_labelled = true;
  };

  // Starts and stops what is due.
  void tend(TimePoint now);
  void start(Child& child);
  void reap();
  void on_exit(Child& child, int status);
  void stop_all();
  void signal_stage(int stage, int signal);

  Signals& signals_;
  const std::string executable_;
  const int orders_;
  bool is_running_ = false;
  std::vector<Child> children_;
  // Set once stopping has begun.
  std::optional<int> exit_status_;
  Mutex scraped_mutex_;
  std::map<std::string, Scraped> scraped_ GUARDED_BY(scraped_mutex_);
  // Held for a whole scrape, as a link serves one at a time.
  Mutex scrape_mutex_;
  std::optional<MetricsResponder> all_metrics_;
};

}  // namespace pb::cli
