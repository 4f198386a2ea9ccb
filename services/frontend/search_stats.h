#pragma once

#include "common/infra/base/mutex.h"
#include "common/infra/runtime/metrics.h"
#include "services/lib/search/search_result.h"

namespace pb::frontend {

// Counts of finished and refused searches. The front end owns it, and every request's thread calls it.
class SearchStats {
 public:
  void on_finished(const search::SearchResult& result, std::string_view key_name, TimePoint now);
  void on_abandoned();
  void on_refused(int http_status);
  void write_metrics(MetricsPage& page, const search::RetailerDirectory& directory);
  void write_retailer_metrics(MetricsPage& page, const search::RetailerDirectory& directory);

 private:
  struct Retailer {
    std::array<std::uint64_t, kFinalStatusCount> outcomes{};
    LatencyHistogram latency;
  };

  Mutex mutex_;
  std::uint64_t complete_ GUARDED_BY(mutex_) = 0;
  std::uint64_t partial_ GUARDED_BY(mutex_) = 0;
  std::uint64_t empty_ GUARDED_BY(mutex_) = 0;
  std::map<std::string, std::uint64_t, std::less<>> by_key_ GUARDED_BY(mutex_);
  std::uint64_t abandoned_ GUARDED_BY(mutex_) = 0;
  std::uint64_t missed_deadlines_ GUARDED_BY(mutex_) = 0;
  std::uint64_t malformed_bodies_ GUARDED_BY(mutex_) = 0;
  LatencyHistogram latency_ GUARDED_BY(mutex_);
  std::map<int, std::uint64_t> refused_ GUARDED_BY(mutex_) = {{400, 0}, {401, 0}, {429, 0}, {503, 0}};
  std::map<std::string, Retailer> retailers_ GUARDED_BY(mutex_);
};

}  // namespace pb::frontend
