#pragma once

#include <cstdint>

#include "common/infra/base/backoff.h"

namespace pb::broker {

// A retailer's circuit breaker. After too many failures in a row it stops calls for a growing period, and then lets one
// trial call through, until a trial succeeds. A RetailerQueue owns it.
class Pause {
 public:
  static constexpr Millis kFirstPeriod = 2s;
  static constexpr Millis kLongestPeriod = 5min;

  // Whether the next call would be a trial.
  bool on_trial() const { return backoff_.active(); }
  // No call starts before then.
  TimePoint until() const { return until_; }

  // `was_trial` is what on_trial() said when the call started. Older calls say nothing new about a paused retailer.
  void on_success(bool was_trial);
  void on_failure(bool was_trial, std::int64_t failures_allowed, TimePoint now);
  void reset() { *this = {}; }

 private:
  std::int64_t failures_ = 0;
  Backoff backoff_{kFirstPeriod, kLongestPeriod};
  TimePoint until_ = TimePoint::min();
};

}  // namespace pb::broker
