#pragma once

#include "common/infra/base/time.h"

namespace pb::broker {

// Estimates how long a retailer's successful calls take, as TCP does a round trip. A Scheduler owns it.
class CallTime {
 public:
  void add(Duration sample) {
    if (mean_ == Duration::zero()) mean_ = sample;
    deviation_ += (std::chrono::abs(sample - mean_) - deviation_) / 8;
    mean_ += (sample - mean_) / 8;
  }

  // What most calls finish within; zero before the first.
  Duration usual_max() const { return mean_ + mean_ / 8 + 2 * deviation_; }

 private:
  Duration mean_{};
  Duration deviation_{};
};

}  // namespace pb::broker
