#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/infra/base/time.h"
#include "common/infra/runtime/thread_pool.h"

namespace pb {

// Counts durations in fixed buckets. It has no lock.
struct LatencyHistogram {
  static constexpr std::array<std::int64_t, 13> kBoundsMs = {1,   5,    10,   25,   50,     100,   250,
                                                             500, 1000, 2500, 5000, 10'000, 30'000};
  // One more than the bounds, for what exceeds them all.
  std::array<std::uint64_t, kBoundsMs.size() + 1> counts{};
  Duration sum{};

  void add(Duration latency);
};

// One scrape in Prometheus's text format. Parts keep plain counters, and copy them here when asked.
// It lives for one request, and one thread at a time writes to it.
class MetricsPage {
 public:
  struct Name {
    // Without the "pricebuster_" that every name starts with.
    std::string_view name;
    std::string_view help;
  };
  using Labels = std::vector<std::pair<std::string_view, std::string_view>>;

  MetricsPage();
  ~MetricsPage();

  void counter(const Name& name, std::uint64_t value, const Labels& labels = {});
  void gauge(const Name& name, std::size_t value, const Labels& labels = {});
  void histogram(const Name& name, const LatencyHistogram& value, const Labels& labels = {});

  void dropped_messages(std::string_view kind, std::uint64_t count);
  void thread_pool(const ThreadPool::Stats& stats);

  std::string render() const;

 private:
  struct Families;
  std::unique_ptr<Families> families_;
};

}  // namespace pb
