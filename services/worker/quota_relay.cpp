#include "services/worker/quota_relay.h"

#include <algorithm>
#include <utility>

#include "proto/home.h"

namespace pb::worker {

bool QuotaRelay::on_welcome(std::size_t broker, const wire::Welcome& welcome, TimePoint now) {
  for (const wire::RetailerUsage& retailer : welcome.retailers) merge(retailer.name, retailer.usage, now);
  const bool is_new = std::exchange(names_.at(broker), welcome.broker) != welcome.broker;
  if (decided_) {
    moved_ = moved_ || is_new;
    return is_new;
  }
  decided_ = now >= patience_ends_ || std::ranges::all_of(names_, [](const auto& name) { return name.has_value(); });
  return decided_;
}

bool QuotaRelay::on_lost(std::size_t broker) {
  moved_ = decided_;
  return std::exchange(names_.at(broker), std::nullopt).has_value();
}

bool QuotaRelay::on_job(std::size_t broker, const wire::Job& job, TimePoint now) {
  merge(job.retailer, job.usage, now);
  return !job.needs_permit && home(job.retailer) == broker;
}

bool QuotaRelay::on_permit(std::size_t broker, const wire::Permit& permit, TimePoint now) {
  merge(permit.retailer, permit.usage, now);
  return permit.retailer.empty() || home(permit.retailer) == broker;
}

void QuotaRelay::merge(const std::string& retailer, const wire::Usage& usage, TimePoint now) {
  if (!usage.empty()) ledger(retailer).merge(usage, now);
}

void QuotaRelay::on_throttled(const std::string& retailer, std::string_view digest, Millis retry_after, TimePoint now) {
  ledger(retailer).record_pause(digest, retry_after, now);
}

std::optional<std::size_t> QuotaRelay::home(std::string_view retailer) const {
  if (!decided_) return std::nullopt;
  return wire::home_broker(retailer, names_.size(),
                           [&](std::size_t index) { return std::optional<std::string_view>(names_[index]); });
}

void QuotaRelay::complete(wire::Announcement& announcement, std::size_t broker, TimePoint now) {
  if (const auto known = ledgers_.find(announcement.name); known != ledgers_.end()) {
    known->second.sweep(now);
    announcement.usage = known->second.usage(now);
  }
  if (announcement.policy.rate_limits.empty()) return;
  const auto chosen = home(announcement.name);
  if (!chosen) {
    announcement.home = wire::QuotaHome::kUndecided;
    // It could make no call for a job. A catalogue's jobs need none.
    if (announcement.job_is_call) announcement.slots = 0;
  } else if (chosen != broker) {
    announcement.home = wire::QuotaHome::kElsewhere;
  } else {
    announcement.home = moved_ ? wire::QuotaHome::kMovedHere : wire::QuotaHome::kHere;
  }
}

wire::CallLedger& QuotaRelay::ledger(const std::string& retailer) {
  return ledgers_.try_emplace(retailer, origin_).first->second;
}

}  // namespace pb::worker
