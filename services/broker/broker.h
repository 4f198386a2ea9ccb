#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "proto/transport/keys.h"
#include "services/broker/handover.h"
#include "services/broker/retailer_queue.h"

namespace pb::broker {

// The broker's logic, without a socket or a clock: it is given messages and the time, and fills an outbox. It keeps
// track of front ends and workers, and leaves each retailer to a RetailerQueue. BrokerService owns it and calls it on
// its loop.
class Broker {
 public:
  struct Options {
    std::size_t callers_max = 20'000;
    std::size_t cache_bytes = 0;
    // Must differ from that of the broker's last run.
    std::string instance;
    // Job numbers count up from here, so that no result meant for the last run is taken for a new job.
    std::int64_t first_job = 0;
    // Must differ from every other broker's, and should stay the same after a restart.
    std::string name;
  };

  struct Stats {
    // A type that only a broker sends, or that the sender's key does not allow.
    std::uint64_t forbidden = 0;
    std::uint64_t unknown_results = 0;
    std::uint64_t workers_lost = 0;
  };

  explicit Broker(const Options& options);

  void on_message(const Peer& peer, wire::Role role, wire::Message message, TimePoint now);
  // A message to this peer could not be routed: its connection is gone.
  void on_unreachable(const Peer& peer, TimePoint now);
  void on_timer(TimePoint now);
  // The configuration has changed: it has these limits, and no longer has these retailers.
  void on_reload(std::size_t callers_max, std::size_t cache_bytes, const std::vector<std::string>& removed);

  // See Handover. A broker that is leaving asks the front ends to prefer another, and goes on serving.
  Result<void> readiness(TimePoint now) const { return handover_.readiness(now); }
  void begin_leaving(TimePoint now);
  bool may_exit(TimePoint now) const { return handover_.may_exit(load(), now); }

  TimePoint next_wakeup() const { return shared_.directory_changed ? TimePoint::min() : shared_.wakeup; }
  // The next outbox reuses the memory of `spent`.
  Outbox take_outbox(Outbox spent = {}) {
    spent.clear();
    return std::exchange(shared_.outbox, std::move(spent));
  }

  // The call ledgers that have changed and are worth keeping. Save them before the outbox is sent.
  std::vector<wire::RetailerUsage> take_ledgers_to_save(TimePoint now);
  // Before the first message.
  void restore_ledger(const wire::RetailerUsage& saved, TimePoint saved_at);

  const std::map<std::string, RetailerQueue, std::less<>>& queues() const { return queues_; }
  std::size_t cache_bytes() const { return shared_.cache.bytes(); }
  const Stats& stats() const { return stats_; }

 private:
  struct Worker {
    TimePoint last_heard;
    TimePoint started;
    // Sorted.
    std::vector<std::string> retailers;
  };

  bool on_frontend_message(const Peer& peer, wire::Message& message, TimePoint now);
  bool on_worker_message(const Peer& peer, wire::Message& message, TimePoint now);
  void on_hello(const Peer& peer, wire::Hello hello, TimePoint now);
  void remove_worker(const Peer& peer, bool left_in_order, TimePoint now);
  void heartbeat(TimePoint now);
  Handover::Load load() const;
  wire::Directory directory(TimePoint now) const;
  wire::Welcome welcome(const Worker& worker, TimePoint now) const;
  wire::CallLedger& ledger(const std::string& retailer);
  RetailerQueue* find_queue(std::string_view retailer);

  const std::string instance_;
  const std::string name_;
  BrokerState shared_;
  // A ledger outlasts its retailer's queue for as long as it matters.
  std::map<std::string, wire::CallLedger> ledgers_;
  std::map<std::string, RetailerQueue, std::less<>> queues_;
  std::unordered_map<Peer, Worker> workers_;
  // Front ends that subscribe to the directory, and when each was last heard.
  std::unordered_map<Peer, TimePoint> subscribers_;
  TimePoint next_heartbeat_ = TimePoint::min();
  Handover handover_;
  Stats stats_;
};

}  // namespace pb::broker
