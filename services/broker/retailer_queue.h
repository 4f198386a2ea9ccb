#pragma once

#include <deque>
#include <string>

#include "common/infra/runtime/metrics.h"
#include "common/infra/runtime/quota.h"
#include "services/broker/call_time.h"
#include "services/broker/job_table.h"
#include "services/broker/pause.h"
#include "services/broker/reply_cache.h"
#include "services/broker/worker_slots.h"

namespace pb::broker {

// What a broker's queues share.
struct BrokerState {
  std::size_t callers_max;
  ReplyCache cache;
  std::int64_t last_job = 0;
  Outbox outbox;
  // When some queue needs its next on_timer().
  TimePoint wakeup = TimePoint::min();
  bool directory_changed = false;
};

// Handles one retailer: consults cache, pause and quota in turn, queues the request, and hands it to a worker.
class RetailerQueue {
 public:
  // Calls reach a shop with differing delays, so a window is kept this much longer than its limit says.
  static constexpr Millis kQuotaMargin = 50ms;
  // How long past its timeout a job may stay unanswered before its slot is taken back.
  static constexpr Millis kResultGrace = 1s;

  struct Stats {
    std::uint64_t cache_hits = 0;
    std::uint64_t merged = 0;
    std::uint64_t expired = 0;
    std::uint64_t retried = 0;
    std::array<std::uint64_t, kFinalStatusCount> calls{};
    LatencyHistogram call_time;
  };

  RetailerQueue(std::string name, BrokerState& shared) : name_(std::move(name)), shared_(shared) {}

  void on_announcement(const Peer& worker, const wire::Announcement& announcement, TimePoint now);
  // A worker that left in order never started its unanswered jobs, so they keep their one retry.
  void on_worker_gone(const Peer& worker, bool left_in_order, TimePoint now);
  void on_request(const Peer& frontend, wire::Request request, TimePoint now);
  // False if this worker has no such job.
  bool on_result(const Peer& worker, const wire::JobResult& result, TimePoint now);
  void on_permit_request(const Peer& worker, const wire::PermitRequest& request, TimePoint now);
  // Hands out what can go now.
  void advance(TimePoint now);
  // Forgets what has run out of time. It looks at every call, so it is for a slow timer.
  void sweep(TimePoint now);

  wire::DirectoryEntry entry(TimePoint now) const;
  // When its last worker left; nothing while it has one.
  std::optional<TimePoint> unserved_since() const { return unserved_since_; }
  const JobTable& calls() const { return calls_; }
  const WorkerSlots& slots() const { return slots_; }
  const Stats& stats() const { return stats_; }

 private:
  struct PendingPermit {
    Peer worker;
    std::int64_t permit = 0;
    TimePoint deadline;
  };

  void adopt_settings();
  bool paused(TimePoint now) const;
  // The reason why no call can be made for the time being, if there is one.
  std::optional<wire::Outcome> obstacle(TimePoint now) const;
  std::optional<wire::Outcome> admit(std::string key, Query query, Caller& caller, TimePoint now);
  bool take_turn(TimePoint now);
  void grant_permits(TimePoint now);
  void dispatch(WorkerSlots::Worker& assignee, TimePoint now);
  void release_slot(const SharedJob& call);
  void finish(JobTable::Ref ref, wire::Outcome outcome, TimePoint now);
  void answer(const SharedJob& call, const wire::Outcome& outcome, TimePoint now);

  const std::string name_;
  BrokerState& shared_;
  wire::Announcement settings_;
  WorkerSlots slots_;
  JobTable calls_;
  std::deque<PendingPermit> pending_permits_;
  Quota quota_{kQuotaMargin};
  Pause pause_;
  CallTime call_time_;
  bool trial_running_ = false;
  std::string last_error_;
  std::optional<TimePoint> unserved_since_;
  Stats stats_;
};

}  // namespace pb::broker
