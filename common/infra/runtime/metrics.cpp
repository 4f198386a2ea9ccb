#include "common/infra/runtime/metrics.h"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <limits>

#include "common/infra/base/text.h"
#include "common/infra/runtime/log.h"

namespace pb {

struct MetricsPage::Families {
  std::vector<prometheus::MetricFamily> all;

  prometheus::ClientMetric& add(const Name& name, prometheus::MetricType type, const Labels& labels) {
    const std::string full_name = cat("pricebuster_", name.name);
    auto family = std::ranges::find(all, full_name, &prometheus::MetricFamily::name);
    if (family == all.end()) family = all.insert(family, {full_name, std::string(name.help), type, {}});
    prometheus::ClientMetric& metric = family->metric.emplace_back();
    for (const auto& [label, value] : labels) metric.label.push_back({std::string(label), std::string(value)});
    return metric;
  }
};

void LatencyHistogram::add(Duration latency) {
  const auto* bound = std::ranges::lower_bound(kBoundsMs, std::chrono::ceil<Millis>(latency).count());
  ++counts.at(static_cast<std::size_t>(bound - kBoundsMs.begin()));
  sum += latency;
}

MetricsPage::MetricsPage() : families_(std::make_unique<Families>()) {
  counter({"dropped_log_lines_total", "Lines lost while nobody read standard error."}, log::dropped_lines());
}
MetricsPage::~MetricsPage() = default;

void MetricsPage::counter(const Name& name, std::uint64_t value, const Labels& labels) {
  families_->add(name, prometheus::MetricType::Counter, labels).counter.value = static_cast<double>(value);
}

void MetricsPage::gauge(const Name& name, std::size_t value, const Labels& labels) {
  families_->add(name, prometheus::MetricType::Gauge, labels).gauge.value = static_cast<double>(value);
}

void MetricsPage::histogram(const Name& name, const LatencyHistogram& value, const Labels& labels) {
  auto& histogram = families_->add(name, prometheus::MetricType::Histogram, labels).histogram;
  histogram.sample_sum = std::chrono::duration<double>(value.sum).count();
  for (std::size_t i = 0; i < value.counts.size(); ++i) {
    histogram.sample_count += value.counts.at(i);
    const bool bounded = i < LatencyHistogram::kBoundsMs.size();
    histogram.bucket.push_back(
        {histogram.sample_count, bounded ? static_cast<double>(LatencyHistogram::kBoundsMs.at(i)) / 1000
                                         : std::numeric_limits<double>::infinity()});
  }
}

void MetricsPage::dropped_messages(std::string_view kind, std::uint64_t count) {
  counter({"dropped_messages_total", "Messages that this process dropped."}, count, {{"kind", kind}});
}

void MetricsPage::thread_pool(const ThreadPool::Stats& stats) {
  gauge({"pool_threads", "Threads in the pool."}, stats.threads);
  gauge({"pool_busy_threads", "Threads at work."}, stats.busy);
  gauge({"pool_queued_tasks", "Tasks waiting for a thread."}, stats.queued);
  constexpr Name kTasks{"pool_tasks_total", "Tasks, by how they ended."};
  counter(kTasks, stats.completed, {{"outcome", "completed"}});
  counter(kTasks, stats.rejected, {{"outcome", "rejected"}});
  counter(kTasks, stats.threw, {{"outcome", "threw"}});
  counter({"pool_overtime_total", "Tasks that ran past their due time."}, stats.overtime);
}

std::string MetricsPage::render() const { return prometheus::TextSerializer().Serialize(families_->all); }

}  // namespace pb
