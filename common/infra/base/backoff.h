#pragma once

#include <algorithm>

#include "common/infra/base/time.h"

namespace pb {

// The wait before something is tried again. It doubles with each failure in a row, up to a limit.
class Backoff {
 public:
  Backoff(Millis first, Millis longest) : first_(std::min(first, longest)), longest_(longest) {}

  // Counts a failure, and gives the wait that follows it.
  Millis next() { return wait_ = std::clamp(wait_ * 2, first_, longest_); }
  void reset() { wait_ = 0ms; }
  // Whether there has been a failure since the last reset.
  bool active() const { return wait_ > 0ms; }

 private:
  Millis first_;
  Millis longest_;
  Millis wait_{0};
};

}  // namespace pb
