#pragma once

#include <cstdint>
#include <vector>

#include "services/broker/outbox.h"

namespace pb::broker {

// The workers of one retailer, with what each has announced and how many of its slots are in use.
// A RetailerQueue owns it.
class WorkerSlots {
 public:
  struct Worker {
    Peer peer;
    // When its process started, on this broker's clock.
    TimePoint started;
    wire::Announcement announced;
    std::int64_t in_use = 0;
    // A worker that has answered `busy` gets no job before then.
    TimePoint retry_at = TimePoint::min();
    // When it last got a job, counted in jobs.
    std::uint64_t last_turn = 0;
  };

  // Returns whether this is news to front ends.
  bool announce(const Peer& peer, TimePoint started, wire::Announcement announcement);
  void remove(const Peer& peer);
  const Worker* find(const Peer& peer) const;

  // The worker must be known.
  void occupy(const Peer& peer);
  void release(const Peer& peer, TimePoint retry_at = TimePoint::min());

  // The announcement whose settings apply: that of the youngest worker, and of a ready one if there is any.
  // Null without workers.
  const wire::Announcement* leading() const;
  const std::vector<Worker>& all() const { return workers_; }
  // Workers that offer slots.
  std::size_t ready() const;

 private:
  Worker& at(const Peer& peer);

  std::vector<Worker> workers_;
  std::uint64_t turns_ = 0;
};

}  // namespace pb::broker
