#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/infra/runtime/metrics.h"
#include "proto/transport/broker_link.h"
#include "services/worker/permits.h"
#include "services/worker/quota_relay.h"
#include "services/worker/served_retailers.h"

namespace pb::worker {

// One event loop, which takes jobs from every broker for some retailers. To a broker it is a worker of its own.
class WorkerLoop final : public Lifecycle {
 public:
  // What it refers to must outlive the loop.
  struct Shared {
    // As they were when the process started.
    const config::Config& settings;
    const matching::Lexicon& lexicon;
    wire::Context& context;
    std::optional<wire::ClientKeys> keys;
  };
  // The metrics that belong to no retailer, over all loops.
  struct Totals {
    std::size_t brokers_up = 0;
    std::uint64_t malformed = 0;
    std::uint64_t unexpected = 0;
    std::uint64_t unsent = 0;
    ThreadPool::Stats pool;
  };

  WorkerLoop(Shared shared, std::vector<std::string> retailers);
  ~WorkerLoop() override { stop(); }

  // From now on it serves these retailers. Call it from the thread that started it.
  void assign(const config::Config& settings, const std::vector<std::string>& retailers);
  // The first step of stopping. Both are thread-safe.
  void refuse_new_jobs();
  void report(MetricsPage& page, Totals& totals);
  // It is ready once a broker answers and the first load of each catalogue has ended, well or badly. Thread-safe.
  Result<void> readiness();

 private:
  void on_start() override;
  void on_stop() override;
  ServedRetailers::Callbacks served_callbacks();
  wire::Hello hello(std::size_t broker);
  void announce();
  void on_message(std::size_t broker, wire::Message message);
  void on_homes_moved();
  void on_permit(std::size_t broker, const wire::Permit& permit);
  void on_job(std::size_t broker, wire::Job job);
  Detached serve(ServedRetailer& served, std::size_t broker, wire::Job job);
  AskPermit permits_for(const config::Retailer& retailer);
  bool wind_down();
  void write_metrics(MetricsPage& page, Totals& totals) const;

  const Shared shared_;
  const std::vector<std::string> retailers_;
  const TimePoint started_ = Clock::now();
  QuotaRelay quotas_;
  SourceRuntime runtime_;
  Permits permits_{runtime_.loop()};
  ServedRetailers served_;
  std::vector<std::unique_ptr<wire::BrokerLink>> links_;
  bool stopping_ = false;
  std::uint64_t unexpected_ = 0;
};

}  // namespace pb::worker
