#include "services/worker/sources/host_quotas.h"

#include <algorithm>

namespace pb::worker {

std::optional<TimePoint> HostQuotas::book(const std::string& host, TimePoint now, TimePoint deadline) {
  forget_idle_hosts(now);
  const auto [entry, is_new] = hosts_.try_emplace(host);
  Host& state = entry->second;
  if (is_new) state.quota.set_limits(limits_);
  const TimePoint turn = std::max(state.quota.turn(0, now), state.earliest);
  if (turn >= deadline) return std::nullopt;
  state.quota.record(turn);
  state.earliest = turn;
  return turn;
}

void HostQuotas::rest(const std::string& host, TimePoint until) {
  if (const auto known = hosts_.find(host); known != hosts_.end())
    known->second.earliest = std::max(known->second.earliest, until);
}

// Callers choose the hosts, so there is no end to them.
void HostQuotas::forget_idle_hosts(TimePoint now) {
  if (now < next_sweep_) return;
  next_sweep_ = now + 1min;
  const Millis window = limits_.empty() ? 0ms : std::ranges::max(limits_, {}, &RateLimit::period).period;
  std::erase_if(hosts_, [&](const auto& entry) { return entry.second.earliest + window + 1s < now; });
}

}  // namespace pb::worker
