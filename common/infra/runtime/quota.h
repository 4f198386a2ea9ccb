#pragma once

#include <deque>
#include <vector>

#include "common/infra/base/rate_limit.h"

namespace pb {

// Keeps calls within rate limits in every window of a limit's length, by remembering when each was made.
// It has no lock.
class Quota {
 public:
  // `margin` lengthens every window, for calls that reach their target with differing delays.
  explicit Quota(Millis margin = 0ms) : margin_(margin) {}

  // Calls made so far keep counting.
  void set_limits(std::vector<RateLimit> limits) { limits_ = std::move(limits); }

  // The earliest time of a call that has `ahead` others waiting before it.
  TimePoint turn(std::size_t ahead, TimePoint now) const { return turn(limits_, ahead, now); }
  // The same under other limits, which must allow no more calls and have no longer periods.
  TimePoint turn(const std::vector<RateLimit>& limits, std::size_t ahead, TimePoint now) const;
  // Calls may be recorded out of order.
  void record(TimePoint made, std::int64_t calls = 1);

 private:
  Millis margin_;
  std::vector<RateLimit> limits_;
  // Oldest first.
  std::deque<TimePoint> calls_;
};

}  // namespace pb
