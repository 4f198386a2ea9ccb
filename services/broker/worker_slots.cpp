#include "services/broker/worker_slots.h"

#include <algorithm>

namespace pb::broker {

bool WorkerSlots::announce(const Peer& peer, const wire::Announcement& announcement) {
  Worker* worker = find(peer);
  if (worker == nullptr) {
    workers_.push_back({.peer = peer, .announced = announcement});
    return true;
  }
  const bool news = worker->announced.slots != announcement.slots || worker->announced.stale != announcement.stale;
  worker->announced = announcement;
  return news;
}

void WorkerSlots::remove(const Peer& peer) {
  std::erase_if(workers_, [&](const Worker& worker) { return worker.peer == peer; });
}

WorkerSlots::Worker* WorkerSlots::find(const Peer& peer) {
  const auto found = std::ranges::find(workers_, peer, &Worker::peer);
  return found == workers_.end() ? nullptr : &*found;
}

WorkerSlots::Worker* WorkerSlots::freest(TimePoint now) {
  const auto rank = [](const Worker& worker) {
    return std::pair(worker.in_use - worker.announced.slots, worker.last_turn);
  };
  Worker* best = nullptr;
  for (Worker& worker : workers_) {
    const bool has_room = worker.in_use < worker.announced.slots && worker.resting_until <= now;
    if (has_room && (best == nullptr || rank(worker) < rank(*best))) best = &worker;
  }
  return best;
}

void WorkerSlots::occupy(Worker& worker) {
  ++worker.in_use;
  worker.last_turn = ++turns_;
}

const wire::Announcement* WorkerSlots::leading() const {
  const auto ready =
      std::find_if(workers_.rbegin(), workers_.rend(), [](const Worker& s) { return s.announced.slots > 0; });
  if (ready != workers_.rend()) return &ready->announced;
  return workers_.empty() ? nullptr : &workers_.back().announced;
}

std::size_t WorkerSlots::ready() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(workers_, [](const Worker& s) { return s.announced.slots > 0; }));
}

}  // namespace pb::broker
