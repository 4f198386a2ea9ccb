#pragma once

#include <mutex>

#include "common/infra/runtime/metrics.h"
#include "services/lib/search/gather.h"

namespace pb::frontend {

// Counts of finished and refused searches. Thread-safe.
class SearchStats {
 public:
  void on_finished(const search::Gather& gather, TimePoint now);
  void on_abandoned();
  void on_refused(int http_status);
  void write_metrics(MetricsPage& page, const search::RetailerDirectory& retailer_directory);

 private:
  struct Retailer {
    std::array<std::uint64_t, kFinalStatusCount> outcomes{};
    LatencyHistogram latency;
  };

  std::mutex mutex_;
  std::uint64_t complete_ = 0;
  std::uint64_t partial_ = 0;
  std::uint64_t abandoned_ = 0;
  std::uint64_t missed_deadlines_ = 0;
  std::uint64_t malformed_bodies_ = 0;
  LatencyHistogram latency_;
  std::map<int, std::uint64_t> refused_ = {{400, 0}, {401, 0}, {429, 0}, {503, 0}};
  std::map<std::string, Retailer> retailers_;
};

}  // namespace pb::frontend
