#pragma once

#include <list>
#include <string>
#include <vector>

#include "services/worker/worker_loop.h"

namespace pb::worker {

// The retailers of each loop. Live HTTP retailers are dealt out in turn, as their calls are what fills an event loop.
// The others stay in the first loop, where they share its threads and database connections. Those that render
// pages share one Chromium on a further loop, where its large messages delay no other retailer.
std::vector<std::vector<std::string>> assign_retailers(const config::Config& settings, std::size_t loops_max);

// Serves the retailers that this process runs, on a loop for each core. Stopping finishes the jobs under way,
// unless no broker is left to take their results. The settings and lexicon must outlive it.
class WorkerService final : public Lifecycle {
 public:
  WorkerService(const config::Config& settings, const matching::Lexicon& lexicon,
                const std::optional<wire::ClientKeys>& keys);
  ~WorkerService() override { stop(); }

  // Both are thread-safe.
  std::string metrics();
  Result<void> readiness();

 private:
  void on_start() override { parts_.start(); }
  void on_stop() override;

  wire::Context context_;
  std::list<WorkerLoop> loops_;
  LifecycleGroup parts_;
};

}  // namespace pb::worker
