#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "common/infra/base/mutex.h"
#include "common/infra/base/time.h"

namespace pb::frontend {

// Limits the open searches: always to the configured number, and under overload to what can still be answered in time.
// Letting in more would make every answer incomplete, rather than some a quick refusal. Every request's thread calls
// it.
class Admission {
 public:
  // Overload never lowers the limit below this.
  static constexpr std::size_t kLimitMin = 256;
  // With so many searches open, their threads wait noticeably for a core.
  static constexpr std::size_t kCrowd = 1000;

  // How much earlier than usual a search should stop waiting, so that it is answered in time beside the other open
  // ones.
  static Duration margin_for(std::size_t open, Duration deadline);

  // Admitted searches count as open for as long as this lives.
  struct Place {
    struct Leave {
      void operator()(Admission* admission) const { admission->leave(count); }
      std::size_t count;
    };
    std::size_t count() const { return admission.get_deleter().count; }

    std::unique_ptr<Admission, Leave> admission;
    // Counting these.
    std::size_t open_before = 0;
  };

  struct Finished {
    // How many were open when it was admitted.
    std::size_t open_before = 0;
    Duration deadline{};
    Duration elapsed{};
    // The part of `elapsed` that it spent in queues.
    Duration queued{};
  };

  explicit Admission(std::size_t open_max) : open_max_(open_max) {}

  // Nothing if they are refused. Several are admitted together unless the limit has already been reached.
  std::optional<Place> admit(TimePoint now, std::size_t count = 1);
  void learn(const Finished& search, TimePoint now);

  std::size_t open_count() const;

 private:
  void leave(std::size_t count);
  void lower_limit(double bearable, Duration doubling_time, TimePoint now) REQUIRES(mutex_);
  double limit(TimePoint now) const REQUIRES(mutex_);

  const std::size_t open_max_;
  mutable Mutex mutex_;
  std::size_t open_ GUARDED_BY(mutex_) = 0;
  // What overload last left of the limit. It grows back smoothly, as a leap would let in the next pile.
  double lowered_limit_ GUARDED_BY(mutex_) = static_cast<double>(open_max_);
  TimePoint lowered_at_ GUARDED_BY(mutex_);
  Duration doubling_time_ GUARDED_BY(mutex_) = 1s;
};

}  // namespace pb::frontend
