#include "services/broker/worker_slots.h"

#include <algorithm>
#include <tuple>

#include "common/infra/base/check.h"

namespace pb::broker {

bool WorkerSlots::announce(const Peer& peer, TimePoint started, wire::Announcement announcement) {
  if (find(peer) == nullptr) {
    workers_.push_back({.peer = peer, .started = started, .announced = std::move(announcement)});
    return true;
  }
  wire::Announcement& known = at(peer).announced;
  const bool news = known.slots != announcement.slots || known.stale != announcement.stale ||
                    known.withdrawn != announcement.withdrawn;
  known = std::move(announcement);
  return news;
}

void WorkerSlots::remove(const Peer& peer) {
  std::erase_if(workers_, [&](const Worker& worker) { return worker.peer == peer; });
}

const WorkerSlots::Worker* WorkerSlots::find(const Peer& peer) const {
  const auto found = std::ranges::find(workers_, peer, &Worker::peer);
  return found == workers_.end() ? nullptr : &*found;
}

WorkerSlots::Worker& WorkerSlots::at(const Peer& peer) {
  const auto found = std::ranges::find(workers_, peer, &Worker::peer);
  PB_CHECK(found != workers_.end());
  return *found;
}

void WorkerSlots::occupy(const Peer& peer) {
  Worker& worker = at(peer);
  PB_CHECK(worker.in_use < worker.announced.slots);
  ++worker.in_use;
  worker.last_turn = ++turns_;
}

void WorkerSlots::release(const Peer& peer, TimePoint retry_at) {
  Worker& worker = at(peer);
  PB_CHECK(worker.in_use > 0);
  --worker.in_use;
  worker.retry_at = retry_at;
}

const wire::Announcement* WorkerSlots::leading() const {
  const auto rank = [](const Worker& worker) {
    return std::tuple(worker.announced.slots > 0, !worker.announced.withdrawn, !worker.announced.standby,
                      worker.started);
  };
  const Worker* leader = nullptr;
  for (const Worker& worker : workers_) {
    if (leader == nullptr || rank(worker) >= rank(*leader)) leader = &worker;
  }
  return leader == nullptr ? nullptr : &leader->announced;
}

std::size_t WorkerSlots::ready() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(workers_, [](const Worker& worker) { return worker.announced.slots > 0; }));
}

}  // namespace pb::broker
