#include "services/broker/retailer_quota.h"

#include <algorithm>

namespace pb::broker {

void RetailerQuota::on_workers(const WorkerSlots& workers, const std::vector<RateLimit>& limits, TimePoint now) {
  if (limits != limits_) {
    limits_ = limits;
    quota_ = Quota(kMargin);
    quota_.set_limits(limits_);
    ledger_.for_each_call([&](TimePoint made, std::int64_t calls) { quota_.record(made, calls); });
  }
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

void RetailerQuota::record_call(TimePoint now) {
  if (!limited()) return;
  quota_.record(now);
  ledger_.record_call(limits_, now);
}

TimePoint RetailerQuota::turn(std::size_t ahead, TimePoint now) const {
  return limited() ? std::max(quota_.turn(ahead, now), handover_ends_) : now;
}

}  // namespace pb::broker
