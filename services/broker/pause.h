#pragma once

#include <cstdint>

#include "common/infra/base/time.h"

namespace pb::broker {

// Leaves a retailer alone when it asks for that, and after failures until one trial call succeeds.
class Pause {
 public:
  static constexpr Millis kFirstPeriod = 2s;
  static constexpr Millis kLongestPeriod = 5min;

  // Whether calls must wait now, even those already under way.
  bool resting(TimePoint now) const { return now < until_; }
  // Whether the next call would be the trial.
  bool on_trial() const { return period_ > 0ms; }
  TimePoint until() const { return until_; }

  // `was_trial` is what on_trial() said when the call started. Older calls say nothing new about a paused retailer.
  void on_success(bool was_trial);
  void on_failure(bool was_trial, std::int64_t failures_allowed, TimePoint now);
  void on_throttled(Millis retry_after, TimePoint now);

 private:
  std::int64_t failures_ = 0;
  Millis period_{0};
  TimePoint until_ = TimePoint::min();
};

}  // namespace pb::broker
