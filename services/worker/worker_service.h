#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/config/live.h"
#include "services/worker/worker_loop.h"

namespace pb::worker {

// The retailers of each loop. Live HTTP retailers are dealt out in turn, as their calls are what fills an event loop.
// The others stay in the first loop, where they share its threads and database connections. Those that render
// pages share one Chromium on a further loop, where its large messages delay no other retailer.
// A retailer keeps the loop that it was first given.
class Placement {
 public:
  explicit Placement(std::size_t loops_max) : loops_max_(loops_max) {}

  // By the number of the loop. Only loops that have retailers are listed.
  std::map<std::size_t, std::vector<std::string>> place(const config::Config& settings);

 private:
  const std::size_t loops_max_;
  std::size_t dealt_ = 0;
  std::map<std::string, std::size_t> loop_of_;
};

// Serves the retailers that this process runs, on a loop for each core. Stopping finishes the jobs under way,
// unless no broker is left to take their results. The settings and lexicon must outlive it.
class WorkerService final : public Lifecycle {
 public:
  WorkerService(const config::Live& settings, const matching::Lexicon& lexicon, std::optional<wire::ClientKeys> keys);
  ~WorkerService() override { stop(); }

  // A retailer stays on its loop, and a new one goes to the loop that suits it.
  void on_reload();
  // Both are thread-safe.
  std::string metrics();
  Result<void> readiness();

 private:
  void on_start() override { parts_.start(); }
  void on_stop() override;

  std::vector<WorkerLoop*> loops();

  const config::Live& live_;
  const config::Snapshot at_start_;
  wire::Context context_;
  const WorkerLoop::Shared shared_;
  Placement placement_;
  Mutex mutex_;
  // By their number in the placement. Loops are added, but never removed.
  std::map<std::size_t, WorkerLoop> loops_ GUARDED_BY(mutex_);
  LifecycleGroup parts_;
};

}  // namespace pb::worker
