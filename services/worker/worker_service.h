#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "common/runtime/metrics.h"
#include "proto/transport/broker_link.h"
#include "services/worker/permits.h"
#include "services/worker/supplier.h"

namespace pb::worker {

// Takes jobs from every broker for the retailers that this process runs. Stopping finishes the jobs under way,
// unless no broker is left to take their results. The settings and lexicon must outlive it.
class WorkerService final : public Lifecycle {
 public:
  WorkerService(const config::Config& settings, const matching::Lexicon& lexicon, std::optional<wire::ClientKeys> keys);
  ~WorkerService() override { stop(); }

  // Thread-safe.
  std::string metrics();

 private:
  struct Post {
    const config::Retailer& retailer;
    std::unique_ptr<Supplier> supplier;
    std::size_t slots_in_use = 0;
    std::array<std::uint64_t, kStatusNames.all.size()> jobs{};
  };

  void on_start() override;
  void on_stop() override;
  wire::Hello hello() const;
  void announce();
  void on_message(std::size_t broker, wire::Message message);
  void on_job(std::size_t broker, wire::Job job);
  Detached serve(Post& post, std::size_t broker, wire::Job job);
  // Without a broker, it asks the retailer's home.
  AskPermit permits_for(const config::Retailer& retailer, std::optional<std::size_t> broker);
  bool wind_down();
  void write_metrics(MetricsPage& page) const;

  const config::Config& settings_;
  const matching::Lexicon& lexicon_;
  const std::optional<wire::ClientKeys> keys_;
  wire::Context context_;
  Environment environment_;
  Permits permits_{environment_.loop()};
  std::map<std::string, Post, std::less<>> posts_;
  std::vector<std::unique_ptr<wire::BrokerLink>> links_;
  bool stopping_ = false;
  std::uint64_t unsent_ = 0;
  std::uint64_t unexpected_ = 0;
};

}  // namespace pb::worker
