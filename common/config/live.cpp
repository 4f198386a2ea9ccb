#include "common/config/live.h"

#include "common/infra/runtime/metrics.h"

namespace pb::config {

Live::Live(Config settings)
    : current_(std::make_shared<const Config>(std::move(settings))), status_{.loaded_at = utc_now()} {}

Snapshot Live::current() const {
  const MutexLock lock(mutex_);
  return current_;
}

Live::Status Live::status() const {
  const MutexLock lock(mutex_);
  return status_;
}

void Live::replace(Config settings) {
  // The old settings are freed after the lock is released.
  Snapshot other = std::make_shared<const Config>(std::move(settings));
  const MutexLock lock(mutex_);
  current_.swap(other);
  status_ = {.loaded_at = utc_now(), .reloads = status_.reloads + 1};
}

bool Live::set_refusal(const std::string& why) {
  const MutexLock lock(mutex_);
  if (why == status_.refusal) return false;
  status_.refusal = why;
  status_.refused_at = utc_now();
  return true;
}

void Live::write_metrics(MetricsPage& page) const {
  const MutexLock lock(mutex_);
  page.counter({"config_reloads_total", "Changed configurations that were taken up."}, status_.reloads);
  page.gauge({"config_refused", "1 while the configuration file has a fault, and an older one is in force."},
             status_.refusal.empty() ? 0 : 1);
  page.gauge({"config_needs_restart", "Changed settings that take effect only after a restart."},
             current_->needs_restart.size());
}

}  // namespace pb::config
