#pragma once

#include <cstdint>
#include <vector>

#include "services/broker/outbox.h"

namespace pb::broker {

// The workers of one retailer, and how many of their slots are in use.
class Seats {
 public:
  struct Seat {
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
  Seat* find(const Peer& peer);

  // The worker with most free slots, and among equals the one that has waited longest; null if all are full.
  Seat* freest(TimePoint now);
  void occupy(Seat& seat);

  // The announcement whose settings apply: that of the worker that joined last. Null if there is none.
  const wire::Announcement* leading() const;
  const std::vector<Seat>& all() const { return seats_; }
  // Workers that offer slots.
  std::size_t ready() const;

 private:
  std::vector<Seat> seats_;
  std::uint64_t turns_ = 0;
};

}  // namespace pb::broker
