#pragma once

#include <cstdint>
#include <vector>

#include "services/broker/outbox.h"

namespace pb::broker {

// The workers of one retailer, and how many of their slots are in use.
class WorkerSlots {
 public:
  struct Worker {
    Peer peer;
    wire::Announcement announced;
    std::int64_t in_use = 0;
    // Set when the worker answered `busy`.
    TimePoint resting_until = TimePoint::min();
    // When it last got a job, counted in jobs.
    std::uint64_t last_turn = 0;
  };

  // Returns whether this is news to front ends.
  bool announce(const Peer& peer, const wire::Announcement& announcement);
  void remove(const Peer& peer);
  Worker* find(const Peer& peer);

  // The worker with most free slots, and among equals the one that has waited longest; null if all are full.
  Worker* freest(TimePoint now);
  void occupy(Worker& worker);

  // The announcement whose settings apply: that of the worker that joined last. Null if there is none.
  const wire::Announcement* leading() const;
  const std::vector<Worker>& all() const { return workers_; }
  // Workers that offer slots.
  std::size_t ready() const;

 private:
  std::vector<Worker> workers_;
  std::uint64_t turns_ = 0;
};

}  // namespace pb::broker
