#pragma once

#include <deque>
#include <set>
#include <string>

#include "common/infra/runtime/metrics.h"
#include "services/broker/pause.h"
#include "services/broker/reply_cache.h"
#include "services/broker/scheduler.h"

namespace pb::broker {

// What a broker's queues share. The Broker owns it.
struct BrokerState {
  std::size_t callers_max;
  ReplyCache cache;
  std::int64_t last_job = 0;
  Outbox outbox;
  // When some queue needs its next advance().
  TimePoint wakeup = TimePoint::min();
  bool directory_changed = false;
  // Retailers whose call ledger has changed since it was last saved.
  std::set<std::string> changed_ledgers;
};

// Queues one retailer's requests and hands them to its workers. A request is first tried against the reply cache, then
// joined to an identical job, then refused if the retailer is paused or out of quota, and only then queued.
// The Broker owns it, and uses it on its one thread.
class RetailerQueue {
 public:
  // How long past its timeout a job may stay unanswered before its slot is taken back.
  static constexpr Millis kResultGrace = 1s;
  // A worker that is `busy` has jobs of other brokers, whose results are not seen here. It is tried again after this.
  static constexpr Millis kBusyRetry = 25ms;

  struct Stats {
    std::uint64_t cache_hits = 0;
    std::uint64_t merged = 0;
    std::uint64_t expired = 0;
    std::uint64_t cancelled = 0;
    std::uint64_t retried = 0;
    std::array<std::uint64_t, kFinalStatusCount> calls{};
    LatencyHistogram call_time;
  };

  // The shared state and the ledger must outlive it.
  RetailerQueue(std::string name, BrokerState& shared, wire::CallLedger& ledger)
      : name_(std::move(name)), shared_(shared), quota_(ledger) {}
  RetailerQueue(const RetailerQueue&) = delete;
  RetailerQueue& operator=(const RetailerQueue&) = delete;

  // `started` is when the worker's process did.
  void on_announcement(const Peer& worker, TimePoint started, wire::Announcement announcement, TimePoint now);
  // A worker that left in order never started its unanswered jobs, so they keep their one retry.
  void on_worker_gone(const Peer& worker, bool left_in_order, TimePoint now);
  void on_request(const Peer& frontend, wire::Request request, TimePoint now);
  // A job that has started goes on, and fills the cache.
  void on_cancel(std::string_view search_id) { stats_.cancelled += jobs_.cancel(search_id); }
  // False if this worker has no such job.
  bool on_result(const Peer& worker, const wire::JobResult& result, TimePoint now);
  void on_permit_request(const Peer& worker, const wire::PermitRequest& request, TimePoint now);
  // It has left the configuration. If it has workers, they say so themselves.
  void on_removed() { settings_.withdrawn = settings_.withdrawn || slots_.all().empty(); }
  bool is_withdrawn() const { return settings_.withdrawn; }
  // Hands out what can go now, and asks to be woken for what cannot.
  void advance(TimePoint now);
  // Forgets what has run out of time. It looks at every job, so it is for a slow timer.
  void sweep(TimePoint now);

  wire::DirectoryEntry entry(TimePoint now) const;
  // When its last worker left; nothing while it has one.
  std::optional<TimePoint> unserved_since() const { return unserved_since_; }
  const JobTable& jobs() const { return jobs_; }
  const WorkerSlots& slots() const { return slots_; }
  const Stats& stats() const { return stats_; }

 private:
  struct PendingPermit {
    Peer worker;
    std::int64_t permit = 0;
    TimePoint deadline;
  };

  void on_workers_changed(TimePoint now);
  TimePoint paused_until() const { return std::max(pause_.until(), quota_.paused_until(settings_.digest)); }
  bool shown_as_paused(TimePoint now) const { return pause_.on_trial() || now < paused_until(); }
  // The reason why no call can be made for the time being, if there is one.
  std::optional<wire::Outcome> obstacle(TimePoint now) const;
  std::optional<wire::Outcome> admit(std::string key, Query query, Caller& caller, TimePoint now);
  // Removes the jobs at the head of that priority's queue that are too late, or cannot be made at all.
  void clear_head(Priority priority, TimePoint now);
  void take_turn(Priority priority, TimePoint now);
  void wake_at(TimePoint time) { shared_.wakeup = std::min(shared_.wakeup, time); }
  void drop_permits_of(const Peer& worker);
  void grant_permits(TimePoint now);
  void dispatch(const Scheduler::Choice& choice, TimePoint now);
  void release_slot(const SharedJob& job, TimePoint retry_at = TimePoint::min());
  void finish(JobTable::Ref ref, wire::Outcome outcome, TimePoint now);
  void update_pause(const SharedJob& job, const wire::Outcome& outcome, TimePoint now);
  void answer(const SharedJob& job, const wire::Outcome& outcome, TimePoint now);

  const std::string name_;
  BrokerState& shared_;
  // Of the leading worker, or of the last one.
  wire::Announcement settings_;
  WorkerSlots slots_;
  JobTable jobs_;
  RetailerQuota quota_;
  Scheduler scheduler_{jobs_, slots_, quota_};
  std::deque<PendingPermit> pending_permits_;
  Pause pause_;
  bool trial_running_ = false;
  std::string last_error_;
  std::optional<TimePoint> last_ok_at_;
  std::optional<TimePoint> last_error_at_;
  bool last_call_failed_ = false;
  std::optional<TimePoint> unserved_since_;
  Stats stats_;
};

}  // namespace pb::broker
