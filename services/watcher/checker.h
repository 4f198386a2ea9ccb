#pragma once

#include "common/infra/runtime/metrics.h"
#include "services/lib/watching/check_group.h"
#include "services/watcher/store_loop.h"

namespace pb::watcher {

// Leases the watches that are due and checks them, on one thread of its own. The watcher service owns it, and only
// write_metrics() may be called from other threads. The engine and the store must outlive it.
class Checker final : public Lifecycle {
 public:
  Checker(const config::Live& settings, search::SearchEngine& engine, store::Store& store);
  ~Checker() override { stop(); }

  void write_metrics(MetricsPage& page) const;

 private:
  void on_start() override;
  void on_stop() override;
  Result<Duration, store::StoreError> step();
  bool retailers_are_ready(TimePoint now) const;
  Result<void, store::StoreError> take_due(TimePoint now);
  Result<void, store::StoreError> renew_leases(TimePoint now);

  const config::Live& settings_;
  search::SearchEngine& engine_;
  store::Store& store_;
  watching::CheckGroup checks_;
  TimePoint started_;
  TimePoint last_progress_;
  // Checks that were opened earlier are stuck.
  TimePoint active_since_;
  TimePoint next_look_;
  TimePoint next_renewal_;
  std::atomic<std::uint64_t> stored_ = 0;
  std::atomic<std::uint64_t> overtaken_ = 0;
  std::atomic<std::uint64_t> lost_ = 0;
  StoreLoop loop_{"checks", [this] { return step(); }};
};

}  // namespace pb::watcher
