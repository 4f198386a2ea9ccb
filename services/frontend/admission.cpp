#include "services/frontend/admission.h"

#include <algorithm>
#include <cmath>

namespace pb::frontend {
namespace {

constexpr Duration kMarginPerOpenSearch = 20us;
// What is left of the open searches once the front end has fallen behind.
constexpr double kShareKeptWhenBehind = 0.97;

// A caller with a short deadline must not shut out the others, so only a longer one counts.
bool was_nearly_late(const Admission::Finished& search) {
  return search.open_before >= Admission::kCrowd && search.deadline >= 1s &&
         search.deadline - search.elapsed < Admission::margin_for(search.open_before, search.deadline) / 2;
}

}  // namespace

Duration Admission::margin_for(std::size_t open, Duration deadline) {
  return open < kCrowd ? Duration() : std::min(kMarginPerOpenSearch * static_cast<std::int64_t>(open), deadline / 10);
}

std::optional<Admission::Place> Admission::admit(TimePoint now, std::size_t count) {
  const MutexLock lock(mutex_);
  if (static_cast<double>(open_) >= limit(now)) return std::nullopt;
  return Place{{this, {count}}, open_ += count};
}

void Admission::leave(std::size_t count) {
  const MutexLock lock(mutex_);
  open_ -= count;
}

void Admission::learn(const Finished& search, TimePoint now) {
  // Refusing a search frees a core at once for those that are due.
  if (was_nearly_late(search)) {
    const MutexLock lock(mutex_);
    lower_limit(kShareKeptWhenBehind * static_cast<double>(open_), search.deadline, now);
  }
  // A caller with a tiny deadline must not shut out the others.
  const Duration aim = std::max<Duration>(search.deadline / 3, 200ms);
  if (search.queued < aim / 2) return;
  // By Little's law, a search's time is proportional to the number open before it. So one that queued for long shows
  // how many would make the next queue for a third of its deadline.
  const auto bearable =
      static_cast<std::int64_t>(search.open_before) * (search.elapsed - search.queued + aim) / search.elapsed;
  const MutexLock lock(mutex_);
  lower_limit(static_cast<double>(bearable), aim, now);
}

void Admission::lower_limit(double bearable, Duration doubling_time, TimePoint now) {
  lowered_limit_ = std::min(limit(now), std::max<double>(bearable, kLimitMin));
  lowered_at_ = now;
  doubling_time_ = doubling_time;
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
