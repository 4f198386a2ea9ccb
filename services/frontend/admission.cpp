#include "services/frontend/admission.h"

#include <algorithm>
#include <cmath>

namespace pb::frontend {

std::optional<Admission::Place> Admission::admit(TimePoint now, std::size_t count) {
  const MutexLock lock(mutex_);
  if (static_cast<double>(open_) >= limit(now)) return std::nullopt;
  return Place{{this, {count}}, open_ += count};
}

void Admission::leave(std::size_t count) {
  const MutexLock lock(mutex_);
  open_ -= count;
}

// By Little's law, a search's time is proportional to the number open before it. So one that queued for long shows
// how many would make the next queue for a third of its deadline.
void Admission::learn(const Finished& search, TimePoint now) {
  // A caller with a tiny deadline must not shut out the others.
  const Duration aim = std::max<Duration>(search.deadline / 3, 200ms);
  if (search.queued < aim / 2) return;
  const auto bearable =
      static_cast<std::int64_t>(search.open_before) * (search.elapsed - search.queued + aim) / search.elapsed;
  const MutexLock lock(mutex_);
  lowered_limit_ = std::min(limit(now), std::max<double>(static_cast<double>(bearable), kLimitMin));
  lowered_at_ = now;
  doubling_time_ = aim;
}

double Admission::limit(TimePoint now) const {
  const double doublings = std::chrono::duration<double>(now - lowered_at_) / doubling_time_;
  return std::min(lowered_limit_ * std::exp2(std::clamp(doublings, 0.0, 32.0)), static_cast<double>(open_max_));
}

std::size_t Admission::open_count() const {
  const MutexLock lock(mutex_);
  return open_;
}

}  // namespace pb::frontend
