#pragma once

#include <list>
#include <string>
#include <vector>

#include "services/worker/lane.h"

namespace pb::worker {

// The retailers of each lane. Live HTTP retailers are dealt out in turn, as their calls are what fills an event loop.
// The others stay in the first lane, where they share its threads and database connections.
std::vector<std::vector<std::string>> deal_retailers(const config::Config& settings, std::size_t lanes_max);

// Serves the retailers that this process runs, on a lane for each core. Stopping finishes the jobs under way,
// unless no broker is left to take their results. The settings and lexicon must outlive it.
class WorkerService final : public Lifecycle {
 public:
  WorkerService(const config::Config& settings, const matching::Lexicon& lexicon,
                const std::optional<wire::ClientKeys>& keys);
  ~WorkerService() override { stop(); }

  // Thread-safe.
  std::string metrics();

 private:
  void on_start() override { parts_.start(); }
  void on_stop() override;

  wire::Context context_;
  std::list<Lane> lanes_;
  LifecycleGroup parts_;
};

}  // namespace pb::worker
