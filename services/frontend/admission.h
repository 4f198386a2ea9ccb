#pragma once

#include <cstddef>
#include <mutex>
#include <optional>

#include "common/infra/base/time.h"

namespace pb::frontend {

// Limits the open searches: always to the configured number, and under overload to what can still be answered in time.
// Letting in more would make every answer incomplete, rather than some a quick refusal. Thread-safe.
class Admission {
 public:
  // Overload never lowers the limit below this.
  static constexpr std::size_t kLimitMin = 256;

  struct Finished {
    // What admit() returned.
    std::size_t place = 0;
    Duration deadline{};
    Duration elapsed{};
    // The part of `elapsed` that it spent in queues.
    Duration queued{};
  };

  explicit Admission(std::size_t open_max) : open_max_(open_max) {}

  // How many are open with this one; nothing if it is refused. Each admitted search must leave().
  std::optional<std::size_t> admit(TimePoint now);
  void leave();
  void learn(const Finished& search, TimePoint now);

  std::size_t open_count() const;

 private:
  double limit(TimePoint now) const;

  const std::size_t open_max_;
  mutable std::mutex mutex_;
  std::size_t open_ = 0;
  // What overload last left of the limit. It grows back smoothly, as a leap would let in the next pile.
  double lowered_limit_ = static_cast<double>(open_max_);
  TimePoint lowered_at_;
  Duration doubling_time_ = 1s;
};

}  // namespace pb::frontend
