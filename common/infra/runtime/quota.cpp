#include "common/infra/runtime/quota.h"

#include <algorithm>

namespace pb {

TimePoint Quota::turn(const std::vector<RateLimit>& limits, std::size_t ahead, TimePoint now) const {
  // Far beyond any deadline, yet safe to add to a time.
  constexpr Millis kNever = 24h * 365;
  TimePoint turn = now;
  for (const RateLimit& limit : limits) {
    const auto calls = static_cast<std::size_t>(limit.calls);
    const Millis window = limit.period + margin_;
    // Each call takes over the place of the one `calls` before it, once that has left the window.
    const std::size_t back = calls - ahead % calls;
    const TimePoint place_free = back <= calls_.size() ? std::max(now, calls_[calls_.size() - back] + window) : now;
    turn = std::max(turn, place_free + std::min(kNever, window * static_cast<std::int64_t>(ahead / calls)));
  }
  return turn;
}

void Quota::record(TimePoint made, std::int64_t calls) {
  if (limits_.empty()) return;
  const Millis longest = std::ranges::max(limits_, {}, &RateLimit::period).period + margin_;
  const std::int64_t most = std::ranges::max(limits_, {}, &RateLimit::calls).calls;
  calls_.insert(std::ranges::upper_bound(calls_, made), static_cast<std::size_t>(std::min(calls, most)), made);
  while (!calls_.empty() && (calls_.front() + longest <= made || std::ssize(calls_) > most)) calls_.pop_front();
}

}  // namespace pb
