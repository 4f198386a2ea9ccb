#include "proto/call_ledger.h"

#include <algorithm>

#include "common/infra/base/hash.h"

namespace pb::wire {
namespace {

// Calls within the same such part of a limit's period are grouped, which keeps an entry small.
constexpr int kGroupsPerPeriod = 16;
// A call is kept this long past its period, as a broker lengthens each window a little.
constexpr Millis kPeriodSlack = 1s;
// An expired entry is remembered this long, so that a copy still on its way is not taken for news.
constexpr Millis kExpiredMemory = 1min;
constexpr Millis kLongestPause = 24h;

Millis time_left(TimePoint until, TimePoint now) { return until > now ? std::chrono::ceil<Millis>(until - now) : 0ms; }

std::string pause_suffix(std::string_view digest) { return '.' + to_hex(stable_hash(digest)); }

}  // namespace

void CallLedger::record_call(std::span<const RateLimit> limits, TimePoint now) {
  Entry& own = entries_[origin_];
  ++own.version;
  ++own.total_calls;
  own.groups.push_back({now, 1});
  coarsen(own.groups, limits, now);
  own.expires = std::max(own.expires, now + std::ranges::max(limits, {}, &RateLimit::period).period + kPeriodSlack);
  expires_ = std::max(expires_, own.expires);
}

void CallLedger::coarsen(std::vector<Group>& groups, std::span<const RateLimit> limits, TimePoint now) {
  std::size_t kept = 0;
  for (const Group group : groups) {
    Millis period = Millis::max();
    for (const RateLimit& limit : limits) {
      if (now - group.latest < limit.period + kPeriodSlack) period = std::min(period, limit.period);
    }
    if (period == Millis::max()) continue;
    const Duration width = std::max<Duration>(period, kPeriodSlack) / kGroupsPerPeriod;
    const auto part_of = [&](const Group& each) { return each.latest.time_since_epoch() / width; };
    if (kept > 0 && part_of(groups[kept - 1]) == part_of(group)) {
      groups[kept - 1] = {group.latest, groups[kept - 1].calls + group.calls};
    } else {
      groups[kept++] = group;
    }
  }
  groups.resize(kept);
}

void CallLedger::record_pause(std::string_view digest, Millis length, TimePoint now) {
  Entry& own = entries_[origin_ + pause_suffix(digest)];
  ++own.version;
  own.paused_until = std::max(own.paused_until, now + std::min(length, kLongestPause));
  own.expires = std::max(own.expires, own.paused_until);
  expires_ = std::max(expires_, own.expires);
}

bool CallLedger::merge(const Usage& usage, TimePoint taken, const CallSink& on_new_calls) {
  bool news = false;
  for (const UsageEntry& theirs : usage) {
    if (is_own(theirs.origin)) continue;
    Entry& entry = entries_[theirs.origin];
    if (theirs.version <= entry.version) continue;
    news = true;
    std::int64_t unseen = theirs.total_calls - entry.total_calls;
    entry = {.version = theirs.version, .total_calls = theirs.total_calls, .expires = taken + theirs.lifetime};
    if (theirs.pause > 0ms) entry.paused_until = taken + std::min(theirs.pause, kLongestPause);
    for (const CallGroup& group : theirs.recent) entry.groups.push_back({taken - group.age, group.calls});
    for (auto group = entry.groups.rbegin(); on_new_calls && unseen > 0 && group != entry.groups.rend(); ++group) {
      on_new_calls(group->latest, std::min(unseen, group->calls));
      unseen -= group->calls;
    }
    expires_ = std::max(expires_, entry.expires);
  }
  return news;
}

TimePoint CallLedger::paused_until(std::string_view digest) const {
  TimePoint until = TimePoint::min();
  for (const auto& [origin, entry] : entries_) {
    if (entry.paused_until > until && origin.ends_with(pause_suffix(digest))) until = entry.paused_until;
  }
  return until;
}

Usage CallLedger::usage(TimePoint now) const {
  Usage usage;
  for (const auto& [origin, entry] : entries_) {
    if (entry.expires <= now) continue;
    usage.push_back({.origin = origin,
                     .version = entry.version,
                     .total_calls = entry.total_calls,
                     .pause = time_left(entry.paused_until, now),
                     .lifetime = to_millis(entry.expires - now)});
    for (const Group& group : entry.groups) usage.back().recent.push_back({to_millis(now - group.latest), group.calls});
  }
  return usage;
}

void CallLedger::sweep(TimePoint now) {
  std::erase_if(entries_,
                [&](const auto& named) { return !is_own(named.first) && named.second.expires < now - kExpiredMemory; });
}

void CallLedger::for_each_call(const CallSink& sink) const {
  for (const auto& [origin, entry] : entries_) {
    for (const Group& group : entry.groups) sink(group.latest, group.calls);
  }
}

}  // namespace pb::wire
