#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "proto/transport/keys.h"
#include "services/broker/retailer_queue.h"

namespace pb::broker {

// The broker without its socket or clock: events in, messages out. It tracks peers and leaves retailers to queues.
class Broker {
 public:
  struct Options {
    std::size_t callers_max = 20'000;
    std::size_t cache_bytes = 0;
    // Must differ from that of the broker's last run.
    std::string instance;
    // Job numbers count up from here, so that no result meant for the last run is taken for a new job.
    std::int64_t first_job = 0;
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

  TimePoint next_wakeup() const { return shared_.directory_changed ? TimePoint::min() : shared_.wakeup; }
  Outbox take_outbox() { return std::exchange(shared_.outbox, {}); }

  const std::map<std::string, RetailerQueue, std::less<>>& queues() const { return queues_; }
  std::size_t cache_bytes() const { return shared_.cache.bytes(); }
  const Stats& stats() const { return stats_; }

 private:
  struct Worker {
    TimePoint last_heard;
    std::vector<std::string> retailers;
  };

  bool on_frontend_message(const Peer& peer, wire::Message& message, TimePoint now);
  bool on_worker_message(const Peer& peer, const wire::Message& message, TimePoint now);
  void on_hello(const Peer& peer, const wire::Hello& hello, TimePoint now);
  void remove_worker(const Peer& peer, bool left_in_order, TimePoint now);
  void heartbeat(TimePoint now);
  wire::Directory directory(TimePoint now) const;
  RetailerQueue* find_queue(std::string_view retailer);

  const std::string instance_;
  BrokerState shared_;
  std::map<std::string, RetailerQueue, std::less<>> queues_;
  std::unordered_map<Peer, Worker> workers_;
  // Front ends that subscribe to the directory, and when each was last heard.
  std::unordered_map<Peer, TimePoint> subscribers_;
  TimePoint next_heartbeat_ = TimePoint::min();
  Stats stats_;
};

}  // namespace pb::broker
