#pragma once

#include <vector>

#include "common/infra/runtime/quota.h"
#include "proto/call_ledger.h"
#include "services/broker/job_table.h"
#include "services/broker/worker_slots.h"

namespace pb::broker {

// Decides when this broker may grant a call to a retailer. It counts its own calls and those that other brokers have
// granted, and it grants none unless the retailer's workers agree that it is the home. A RetailerQueue owns it.
class RetailerQuota {
 public:
  // Calls reach a shop with differing delays, so a window is kept this much longer than its limit says.
  static constexpr Millis kMargin = 50ms;
  // A new home waits this long, while the last calls of the old one travel here in two heartbeats.
  static constexpr Millis kHandover = 2 * wire::kHeartbeatInterval + 100ms;

  // The ledger must outlive it.
  explicit RetailerQuota(wire::CallLedger& ledger) : ledger_(ledger) {}

  // After any change of the workers. `limits` are those of the leading worker.
  void on_workers(const WorkerSlots& workers, const std::vector<RateLimit>& limits, TimePoint now);
  // Returns whether it had news.
  bool merge(const wire::Usage& usage, TimePoint now);
  void record_call(Priority priority, TimePoint now);
  void record_pause(std::string_view digest, Millis length, TimePoint now) {
    ledger_.record_pause(digest, length, now);
  }

  bool limited() const { return !limits_.empty(); }
  // Whether calls are granted here, rather than by another broker.
  bool is_home() const { return is_home_ || !limited(); }
  // The earliest time of a call that has `ahead` others waiting before it. Background work leaves the last quarter of
  // each limit to searches, except that it may always have an eighth.
  TimePoint turn(Priority priority, std::size_t ahead, TimePoint now) const;
  // The end of the pause that the shop has asked of workers with those settings.
  TimePoint paused_until(std::string_view digest) const { return ledger_.paused_until(digest); }
  wire::Usage usage(TimePoint now) const { return ledger_.usage(now); }

 private:
  void set_limits(const std::vector<RateLimit>& limits);

  wire::CallLedger& ledger_;
  std::vector<RateLimit> limits_;
  Quota quota_{kMargin};
  // The limits less what is left to searches.
  std::vector<RateLimit> background_limits_;
  // Counts background calls against the share that they always have.
  Quota background_share_;
  bool is_home_ = false;
  TimePoint handover_ends_ = TimePoint::min();
};

}  // namespace pb::broker
