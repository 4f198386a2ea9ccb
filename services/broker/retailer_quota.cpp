#include "services/broker/retailer_quota.h"

#include <algorithm>

namespace pb::broker {
namespace {

// A search can wait for the next turn of so brief a limit, so its quarter is rounded down.
constexpr Millis kBriefPeriod = 2s;

RateLimit less_reserve(const RateLimit& limit) {
  const std::int64_t reserve = (limit.calls + (limit.period > kBriefPeriod ? 3 : 0)) / 4;
  return {std::max<std::int64_t>(limit.calls - reserve, 1), limit.period};
}

RateLimit eighth_of(const RateLimit& limit) {
  return limit.calls >= 8 ? RateLimit{limit.calls / 8, limit.period} : RateLimit{1, limit.period * 8 / limit.calls};
}

}  // namespace

void RetailerQuota::set_limits(const std::vector<RateLimit>& limits) {
  limits_ = limits;
  quota_ = Quota(kMargin);
  quota_.set_limits(limits_);
  ledger_.for_each_call([&](TimePoint made, std::int64_t calls) { quota_.record(made, calls); });
  background_limits_.clear();
  std::vector<RateLimit> share;
  for (const RateLimit& limit : limits_) {
    background_limits_.push_back(less_reserve(limit));
    share.push_back(eighth_of(limit));
  }
  background_share_.set_limits(std::move(share));
}

void RetailerQuota::on_workers(const WorkerSlots& workers, const std::vector<RateLimit>& limits, TimePoint now) {
  if (limits != limits_) set_limits(limits);
  const auto any_says = [&](wire::QuotaHome home) {
    return std::ranges::any_of(workers.all(), [&](const auto& worker) { return worker.announced.home == home; });
  };
  const bool moved = any_says(wire::QuotaHome::kMovedHere);
  const bool is_home = (moved || any_says(wire::QuotaHome::kHere)) && !any_says(wire::QuotaHome::kElsewhere);
  if (is_home && !is_home_ && moved) handover_ends_ = now + kHandover;
  is_home_ = is_home;
}

bool RetailerQuota::merge(const wire::Usage& usage, TimePoint now) {
  return ledger_.merge(usage, now, [&](TimePoint made, std::int64_t calls) { quota_.record(made, calls); });
}

void RetailerQuota::record_call(Priority priority, TimePoint now) {
  if (!limited()) return;
  quota_.record(now);
  if (priority == Priority::kBackground) background_share_.record(now);
  ledger_.record_call(limits_, now);
}

TimePoint RetailerQuota::turn(Priority priority, std::size_t ahead, TimePoint now) const {
  if (!limited()) return now;
  const TimePoint turn = std::max(quota_.turn(ahead, now), handover_ends_);
  if (priority == Priority::kSearch) return turn;
  return std::max(turn, std::min(quota_.turn(background_limits_, ahead, now), background_share_.turn(ahead, now)));
}

}  // namespace pb::broker
