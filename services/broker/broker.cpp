#include "services/broker/broker.h"

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"

namespace pb::broker {
namespace {

// Until then a dead retailer is reported as such, rather than silently missing from results.
constexpr Duration kUnservedLifetime = 1h;

}  // namespace

Broker::Broker(const Options& options)
    : instance_(options.instance),
      shared_{
          .callers_max = options.callers_max, .cache = ReplyCache(options.cache_bytes), .last_job = options.first_job} {
}

void Broker::on_message(const Peer& peer, wire::Role role, wire::Message message, TimePoint now) {
  if (role != wire::Role::kWorker && on_frontend_message(peer, message, now)) return;
  if (role != wire::Role::kFrontend && on_worker_message(peer, message, now)) return;
  ++stats_.forbidden;
}

bool Broker::on_frontend_message(const Peer& peer, wire::Message& message, TimePoint now) {
  if (auto* request = std::get_if<wire::Request>(&message)) {
    if (RetailerQueue* queue = find_queue(request->retailer)) {
      queue->on_request(peer, std::move(*request), now);
    } else {
      shared_.outbox.push_back(
          {peer, wire::Reply{request->search_id, request->retailer, {Status::kUnavailable, "no worker"}}});
    }
    return true;
  }
  if (!std::holds_alternative<wire::Subscribe>(message)) return false;
  if (subscribers_.insert_or_assign(peer, now).second) shared_.outbox.push_back({peer, directory(now)});
  return true;
}

bool Broker::on_worker_message(const Peer& peer, const wire::Message& message, TimePoint now) {
  if (const auto worker = workers_.find(peer); worker != workers_.end()) worker->second.last_heard = now;
  if (const auto* result = std::get_if<wire::JobResult>(&message)) {
    RetailerQueue* queue = find_queue(result->retailer);
    if (queue == nullptr || !queue->on_result(peer, *result, now)) ++stats_.unknown_results;
  } else if (const auto* hello = std::get_if<wire::Hello>(&message)) {
    on_hello(peer, *hello, now);
  } else if (const auto* request = std::get_if<wire::PermitRequest>(&message)) {
    if (RetailerQueue* queue = find_queue(request->retailer)) {
      queue->on_permit_request(peer, *request, now);
    } else {
      shared_.outbox.push_back({peer, wire::Permit{request->permit, false}});
    }
  } else if (std::holds_alternative<wire::Goodbye>(message)) {
    remove_worker(peer, true, now);
  } else {
    return false;
  }
  return true;
}

void Broker::on_hello(const Peer& peer, const wire::Hello& hello, TimePoint now) {
  const auto [entry, is_new] = workers_.try_emplace(peer, Worker{now});
  if (is_new) shared_.outbox.push_back({peer, wire::Welcome{}});
  std::vector<std::string> announced;
  for (const wire::Announcement& retailer : hello.retailers) {
    if (queues_.size() >= kRetailersMax && !queues_.contains(retailer.name)) continue;
    queues_.try_emplace(retailer.name, retailer.name, shared_).first->second.on_announcement(peer, retailer, now);
    announced.push_back(retailer.name);
  }
  std::ranges::sort(announced);
  for (const std::string& name : std::exchange(entry->second.retailers, announced)) {
    if (!std::ranges::binary_search(announced, name)) queues_.at(name).on_worker_gone(peer, true, now);
  }
}

void Broker::on_unreachable(const Peer& peer, TimePoint now) {
  subscribers_.erase(peer);
  remove_worker(peer, false, now);
}

void Broker::remove_worker(const Peer& peer, bool left_in_order, TimePoint now) {
  const auto worker = workers_.extract(peer);
  if (worker.empty()) return;
  stats_.workers_lost += left_in_order ? 0 : 1;
  for (const std::string& name : worker.mapped().retailers) queues_.at(name).on_worker_gone(peer, left_in_order, now);
}

void Broker::on_timer(TimePoint now) {
  if (now >= next_heartbeat_) heartbeat(now);
  shared_.wakeup = next_heartbeat_;
  for (auto& [name, queue] : queues_) queue.advance(now);
  if (std::exchange(shared_.directory_changed, false) && !subscribers_.empty()) {
    const wire::Directory current = directory(now);
    for (const auto& [peer, last_heard] : subscribers_) shared_.outbox.push_back({peer, current});
  }
}

void Broker::heartbeat(TimePoint now) {
  next_heartbeat_ = now + wire::kHeartbeatInterval;
  shared_.directory_changed = true;
  std::erase_if(subscribers_, [&](const auto& subscriber) { return now - subscriber.second > wire::kSilenceLimit; });
  std::vector<Peer> silent;
  for (const auto& [peer, worker] : workers_) {
    if (now - worker.last_heard > wire::kSilenceLimit) {
      silent.push_back(peer);
    } else {
      shared_.outbox.push_back({peer, wire::Welcome{}});
    }
  }
  for (const Peer& peer : silent) remove_worker(peer, false, now);
  for (auto& [name, queue] : queues_) queue.sweep(now);
  std::erase_if(queues_, [&](const auto& entry) {
    return now - entry.second.unserved_since().value_or(now) > kUnservedLifetime;
  });
  shared_.cache.sweep(now);
}

wire::Directory Broker::directory(TimePoint now) const {
  wire::Directory directory{.instance = instance_};
  for (const auto& [name, queue] : queues_) directory.retailers.push_back(queue.entry(now));
  return directory;
}

RetailerQueue* Broker::find_queue(std::string_view retailer) {
  const auto found = queues_.find(retailer);
  return found == queues_.end() ? nullptr : &found->second;
}

}  // namespace pb::broker
