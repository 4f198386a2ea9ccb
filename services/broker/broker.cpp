#include "services/broker/broker.h"

#include "common/infra/base/check.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"

namespace pb::broker {
namespace {

// Until then a dead retailer is reported as such, rather than silently missing from results.
constexpr Duration kUnservedLifetime = 1h;
// Long enough for every front end to hear that it was withdrawn.
constexpr Duration kWithdrawnLifetime = 2 * wire::kSilenceLimit;
// A ledger that expires sooner is not worth a write for every call. Workers still carry it over a restart.
constexpr Duration kSavedLifetimeMin = 2min;

}  // namespace

Broker::Broker(const Options& options)
    : instance_(options.instance),
      name_(options.name),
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
    handover_.on_request(now);
    if (RetailerQueue* queue = find_queue(request->retailer)) {
      queue->on_request(peer, std::move(*request), now);
    } else {
      shared_.outbox.push_back(
          {peer, wire::Reply{request->search_id, request->retailer, {Status::kUnavailable, "no worker"}}});
    }
    return true;
  }
  if (const auto* cancel = std::get_if<wire::Cancel>(&message)) {
    if (RetailerQueue* queue = find_queue(cancel->retailer)) queue->on_cancel(cancel->search_id);
    return true;
  }
  const auto* subscribe = std::get_if<wire::Subscribe>(&message);
  if (subscribe == nullptr) return false;
  if (subscribe->quiet) {
    shared_.outbox.push_back({peer, wire::Welcome{.reads_batches = true}});
  } else if (subscribers_.insert_or_assign(peer, now).second) {
    shared_.outbox.push_back({peer, directory(now)});
  }
  return true;
}

bool Broker::on_worker_message(const Peer& peer, wire::Message& message, TimePoint now) {
  if (const auto worker = workers_.find(peer); worker != workers_.end()) worker->second.last_heard = now;
  if (const auto* result = std::get_if<wire::JobResult>(&message)) {
    RetailerQueue* queue = find_queue(result->retailer);
    if (queue == nullptr || !queue->on_result(peer, *result, now)) ++stats_.unknown_results;
  } else if (auto* hello = std::get_if<wire::Hello>(&message)) {
    on_hello(peer, std::move(*hello), now);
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

void Broker::on_hello(const Peer& peer, wire::Hello hello, TimePoint now) {
  const auto [entry, is_new] = workers_.try_emplace(peer, Worker{now, now - hello.uptime});
  Worker& worker = entry->second;
  std::vector<std::string> announced;
  for (wire::Announcement& retailer : hello.retailers) {
    if (queues_.size() >= kRetailersMax && !queues_.contains(retailer.name)) continue;
    const std::string& name = announced.emplace_back(retailer.name);
    RetailerQueue& queue = queues_.try_emplace(name, name, shared_, ledger(name)).first->second;
    queue.on_announcement(peer, worker.started, std::move(retailer), now);
  }
  std::ranges::sort(announced);
  for (const std::string& name : std::exchange(worker.retailers, announced)) {
    if (!std::ranges::binary_search(announced, name)) queues_.at(name).on_worker_gone(peer, true, now);
  }
  if (is_new) shared_.outbox.push_back({peer, welcome(worker, now)});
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

void Broker::on_reload(std::size_t callers_max, std::size_t cache_bytes, const std::vector<std::string>& removed) {
  shared_.callers_max = callers_max;
  shared_.cache.resize(cache_bytes);
  for (const std::string& name : removed) {
    if (RetailerQueue* queue = find_queue(name)) queue->on_removed();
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
      shared_.outbox.push_back({peer, welcome(worker, now)});
    }
  }
  for (const Peer& peer : silent) remove_worker(peer, false, now);
  for (auto& [name, queue] : queues_) queue.sweep(now);
  std::erase_if(queues_, [&](const auto& entry) {
    const RetailerQueue& queue = entry.second;
    if (!queue.unserved_since()) return false;
    return now - *queue.unserved_since() > (queue.is_withdrawn() ? kWithdrawnLifetime : kUnservedLifetime);
  });
  for (auto& [name, ledger] : ledgers_) ledger.sweep(now);
  // By then other processes have forgotten this broker's entry too, so its numbering can start again.
  std::erase_if(ledgers_, [&](const auto& entry) {
    return !queues_.contains(entry.first) && entry.second.expires() < now - kUnservedLifetime;
  });
  shared_.cache.sweep(now);
  handover_.on_heartbeat(load(), now);
}

void Broker::begin_leaving(TimePoint now) {
  handover_.begin_leaving(now);
  shared_.directory_changed = true;
}

Handover::Load Broker::load() const {
  Handover::Load load{.has_frontend = !subscribers_.empty()};
  for (const auto& [name, queue] : queues_) {
    load.has_worker = load.has_worker || queue.slots().ready() > 0;
    load.has_jobs = load.has_jobs || queue.jobs().waiting_count() + queue.jobs().running_count() > 0;
  }
  return load;
}

wire::Directory Broker::directory(TimePoint now) const {
  wire::Directory directory{
      .instance = instance_, .broker = name_, .leaving = handover_.is_leaving(), .reads_batches = true};
  for (const auto& [name, queue] : queues_) directory.retailers.push_back(queue.entry(now));
  return directory;
}

wire::Welcome Broker::welcome(const Worker& worker, TimePoint now) const {
  wire::Welcome welcome{.broker = name_, .reads_batches = true};
  for (const std::string& name : worker.retailers) {
    wire::Usage usage = ledgers_.at(name).usage(now);
    if (!usage.empty()) welcome.retailers.push_back({name, std::move(usage)});
  }
  return welcome;
}

std::vector<wire::RetailerUsage> Broker::take_ledgers_to_save(TimePoint now) {
  std::vector<wire::RetailerUsage> changed;
  for (const std::string& name : std::exchange(shared_.changed_ledgers, {})) {
    const auto found = ledgers_.find(name);
    if (found != ledgers_.end() && found->second.expires() > now + kSavedLifetimeMin)
      changed.push_back({name, found->second.usage(now)});
  }
  return changed;
}

void Broker::restore_ledger(const wire::RetailerUsage& saved, TimePoint saved_at) {
  PB_CHECK(queues_.empty());
  ledger(saved.name).merge(saved.usage, saved_at);
}

wire::CallLedger& Broker::ledger(const std::string& retailer) {
  return ledgers_.try_emplace(retailer, instance_).first->second;
}

RetailerQueue* Broker::find_queue(std::string_view retailer) {
  const auto found = queues_.find(retailer);
  return found == queues_.end() ? nullptr : &found->second;
}

}  // namespace pb::broker
