#include "services/broker/seats.h"

#include <algorithm>

namespace pb::broker {

bool Seats::announce(const Peer& peer, const wire::Announcement& announcement) {
  Seat* seat = find(peer);
  if (seat == nullptr) {
    seats_.push_back({.peer = peer, .announced = announcement});
    return true;
  }
  const bool news = seat->announced.slots != announcement.slots || seat->announced.stale != announcement.stale;
  seat->announced = announcement;
  return news;
}

void Seats::remove(const Peer& peer) {
  std::erase_if(seats_, [&](const Seat& seat) { return seat.peer == peer; });
}

Seats::Seat* Seats::find(const Peer& peer) {
  const auto found = std::ranges::find(seats_, peer, &Seat::peer);
  return found == seats_.end() ? nullptr : &*found;
}

Seats::Seat* Seats::freest(TimePoint now) {
  const auto rank = [](const Seat& seat) { return std::pair(seat.in_use - seat.announced.slots, seat.last_turn); };
  Seat* best = nullptr;
  for (Seat& seat : seats_) {
    const bool has_room = seat.in_use < seat.announced.slots && seat.resting_until <= now;
    if (has_room && (best == nullptr || rank(seat) < rank(*best))) best = &seat;
  }
  return best;
}

void Seats::occupy(Seat& seat) {
  ++seat.in_use;
  seat.last_turn = ++turns_;
}

const wire::Announcement* Seats::leading() const {
  const auto ready = std::find_if(seats_.rbegin(), seats_.rend(), [](const Seat& s) { return s.announced.slots > 0; });
  if (ready != seats_.rend()) return &ready->announced;
  return seats_.empty() ? nullptr : &seats_.back().announced;
}

std::size_t Seats::ready() const {
  return static_cast<std::size_t>(std::ranges::count_if(seats_, [](const Seat& s) { return s.announced.slots > 0; }));
}

}  // namespace pb::broker
