#include "services/frontend/admission.h"

#include <algorithm>

namespace pb::frontend {

std::optional<std::size_t> Admission::admit(TimePoint now) {
  const std::lock_guard lock(mutex_);
  if (open_ >= open_max_ || (now < overloaded_until_ && open_ >= overload_limit_)) return std::nullopt;
  return ++open_;
}

void Admission::leave() {
  const std::lock_guard lock(mutex_);
  --open_;
}

// By Little's law, a search's time is proportional to the number open before it. So one that queued for long shows
// how many would make the next queue for a third of its deadline.
void Admission::learn(const Finished& search, TimePoint now) {
  // A caller with a tiny deadline must not shut out the others.
  const Duration aim = std::max<Duration>(search.deadline / 3, 200ms);
  if (search.queued < aim / 2) return;
  const auto bearable =
      static_cast<std::int64_t>(search.place) * (search.elapsed - search.queued + aim) / search.elapsed;
  const std::lock_guard lock(mutex_);
  overload_limit_ = std::max(static_cast<std::size_t>(bearable), kLimitMin);
  overloaded_until_ = now + aim;
}

std::size_t Admission::open_count() const {
  const std::lock_guard lock(mutex_);
  return open_;
}

}  // namespace pb::frontend
