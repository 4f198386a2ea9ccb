#include "services/broker/pause.h"

#include <algorithm>

namespace pb::broker {

void Pause::on_success(bool was_trial) {
  if (on_trial() && !was_trial) return;
  failures_ = 0;
  period_ = 0ms;
}

void Pause::on_failure(bool was_trial, std::int64_t failures_allowed, TimePoint now) {
  if (on_trial() && !was_trial) return;
  if (failures_allowed == 0) {
    period_ = 0ms;
  } else if (++failures_ >= failures_allowed) {
    period_ = std::clamp(period_ * 2, kFirstPeriod, kLongestPeriod);
    until_ = std::max(until_, now + period_);
  }
}

void Pause::on_throttled(Millis retry_after, TimePoint now) {
  until_ = std::max(until_, now + std::min<Millis>(retry_after, 24h));
}

}  // namespace pb::broker
