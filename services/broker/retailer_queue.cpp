#include "services/broker/retailer_queue.h"

#include "common/infra/base/text.h"

namespace pb::broker {
namespace {

// Other brokers use a worker's slots too, and their results are not seen here.
constexpr Millis kBusyRest = 25ms;

std::string key_of(const Query& query) {
  std::string key;
  for (const std::string* part : {&query.q, &query.gtin, &query.mpn, &query.brand, &query.country}) {
    key.append(std::to_string(part->size())).append(1, ':').append(*part);
  }
  if (query.condition) key.append(kConditionNames[*query.condition]);
  return key;
}

std::string cache_key(std::string_view retailer, std::string_view digest, std::string_view query_key) {
  return cat(retailer, '\n', digest, '\n', query_key);
}

}  // namespace

void RetailerQueue::on_announcement(const Peer& worker, const wire::Announcement& announcement, TimePoint now) {
  shared_.directory_changed = slots_.announce(worker, announcement) || shared_.directory_changed;
  unserved_since_.reset();
  adopt_settings();
  advance(now);
}

void RetailerQueue::on_worker_gone(const Peer& worker, bool left_in_order, TimePoint now) {
  // Newest first, as each goes back to the head of the queue.
  std::vector<JobTable::Ref> running = calls_.running();
  std::ranges::reverse(running);
  for (const JobTable::Ref ref : running) {
    SharedJob& call = *ref;
    if (call.worker != worker) continue;
    release_slot(call);
    if (call.lost_a_worker && !left_in_order) {
      answer(calls_.remove(ref), {Status::kError, "two workers were lost while they handled this request"}, now);
      continue;
    }
    call.lost_a_worker = call.lost_a_worker || !left_in_order;
    ++stats_.retried;
    calls_.requeue(ref);
  }
  std::erase_if(pending_permits_, [&](const PendingPermit& permit) { return permit.worker == worker; });
  slots_.remove(worker);
  if (slots_.all().empty()) unserved_since_ = now;
  shared_.directory_changed = true;
  adopt_settings();
  advance(now);
}

void RetailerQueue::adopt_settings() {
  const wire::Announcement* leading = slots_.leading();
  if (leading == nullptr) return;
  settings_ = *leading;
  quota_.set_limits(settings_.policy.rate_limits);
}

void RetailerQueue::on_request(const Peer& frontend, wire::Request request, TimePoint now) {
  Caller caller{frontend, std::move(request.search_id), now + request.budget};
  if (!settings_.policy.wants_condition) request.query.condition.reset();
  if (!settings_.policy.wants_country) request.query.country.clear();
  std::string key = key_of(request.query);
  std::optional<wire::Outcome> at_once;
  if (const Seconds lifetime = settings_.policy.cache; lifetime > 0s) {
    const auto hit =
        shared_.cache.find(cache_key(name_, settings_.digest, key), request.max_age.value_or(lifetime), now);
    if (hit) at_once = {.age = hit->age, .body = hit->body};
    stats_.cache_hits += hit ? 1U : 0U;
  }
  if (!at_once) at_once = admit(std::move(key), std::move(request.query), caller, now);
  if (at_once) {
    shared_.outbox.push_back({frontend, wire::Reply{std::move(caller.search_id), name_, std::move(*at_once)}});
  } else {
    advance(now);
  }
}

std::optional<wire::Outcome> RetailerQueue::admit(std::string key, Query query, Caller& caller, TimePoint now) {
  if (calls_.caller_count() >= shared_.callers_max) {
    return {{Status::kOverloaded, cat(calls_.caller_count(), " requests are already waiting")}};
  }
  if (settings_.policy.merge_requests && calls_.join(key, caller)) {
    ++stats_.merged;
    return std::nullopt;
  }
  if (auto refusal = obstacle(now)) return refusal;
  if (settings_.job_is_call) {
    const TimePoint turn = quota_.turn(pending_permits_.size() + calls_.waiting_count(), now);
    if (turn > now && turn >= caller.deadline) {
      return {{Status::kRateLimited, "its rate limit allows no call before the deadline", to_millis(turn - now)}};
    }
  }
  calls_.enqueue(std::move(key), std::move(query), std::move(caller));
  return std::nullopt;
}

bool RetailerQueue::paused(TimePoint now) const { return pause_.resting(now) || trial_running_; }

std::optional<wire::Outcome> RetailerQueue::obstacle(TimePoint now) const {
  if (slots_.ready() == 0) return {{Status::kUnavailable, "no worker"}};
  if (!paused(now)) return std::nullopt;
  return {{Status::kPaused, "paused after: " + last_error_, to_millis(std::max(pause_.until(), now) - now)}};
}

void RetailerQueue::advance(TimePoint now) {
  grant_permits(now);
  while (calls_.waiting_count() > 0) {
    const JobTable::Ref call = calls_.next();
    if (call->deadline <= now) {
      stats_.expired += calls_.remove(call).callers.size();
      continue;
    }
    if (const auto refusal = obstacle(now)) {
      answer(calls_.remove(call), *refusal, now);
      continue;
    }
    WorkerSlots::Worker* assignee = slots_.freest(now);
    if (assignee == nullptr) return;
    if (calls_.waiting_count() > 1 && call->deadline - now < call_time_.usual_max() && calls_.running_count() > 0 &&
        assignee->in_use + 1 == assignee->announced.slots) {
      // Others want the last free slot, and this call would most likely finish after its callers have gone.
      answer(calls_.remove(call), {Status::kOverloaded, "no slot came free in time"}, now);
    } else if (!settings_.job_is_call || take_turn(now)) {
      dispatch(*assignee, now);
    } else {
      return;
    }
  }
}

bool RetailerQueue::take_turn(TimePoint now) {
  const TimePoint turn = quota_.turn(0, now);
  if (turn > now) {
    shared_.wakeup = std::min(shared_.wakeup, turn);
    return false;
  }
  quota_.record(now);
  return true;
}

void RetailerQueue::on_permit_request(const Peer& worker, const wire::PermitRequest& request, TimePoint now) {
  const TimePoint deadline = now + request.budget;
  if (quota_.turn(pending_permits_.size(), now) >= deadline || pending_permits_.size() >= shared_.callers_max) {
    shared_.outbox.push_back({worker, wire::Permit{request.permit, false}});
    return;
  }
  pending_permits_.push_back({worker, request.permit, deadline});
  grant_permits(now);
}

// Permits go before new jobs: finishing a call is worth more than starting one.
void RetailerQueue::grant_permits(TimePoint now) {
  for (; !pending_permits_.empty(); pending_permits_.pop_front()) {
    const PendingPermit& permit = pending_permits_.front();
    const bool possible = permit.deadline > now && !pause_.resting(now);
    if (possible && !take_turn(now)) return;
    shared_.outbox.push_back({permit.worker, wire::Permit{permit.permit, possible}});
  }
}

void RetailerQueue::dispatch(WorkerSlots::Worker& assignee, TimePoint now) {
  const JobTable::Ref call = calls_.next();
  slots_.occupy(assignee);
  call->worker = assignee.peer;
  call->started = now;
  call->is_trial = trial_running_ = pause_.on_trial();
  calls_.start(call, ++shared_.last_job);
  shared_.outbox.push_back({assignee.peer, wire::Job{call->job, name_, call->callers.front().search_id, call->query}});
}

void RetailerQueue::release_slot(const SharedJob& call) {
  if (WorkerSlots::Worker* assignee = slots_.find(call.worker)) {
    --assignee->in_use;
    assignee->resting_until = TimePoint::min();
  }
  if (call.is_trial) trial_running_ = false;
}

bool RetailerQueue::on_result(const Peer& worker, const wire::JobResult& result, TimePoint now) {
  const JobTable::Ref* found = calls_.find_running(result.job);
  if (found == nullptr || (*found)->worker != worker) return false;
  const JobTable::Ref call = *found;
  if (result.outcome.status == Status::kBusy) {
    release_slot(*call);
    calls_.requeue(call);
    slots_.find(worker)->resting_until = now + kBusyRest;
    shared_.wakeup = std::min(shared_.wakeup, now + kBusyRest);
  } else {
    finish(call, result.outcome, now);
  }
  advance(now);
  return true;
}

void RetailerQueue::finish(JobTable::Ref ref, wire::Outcome outcome, TimePoint now) {
  const SharedJob call = calls_.remove(ref);
  outcome.call_time = to_millis(now - call.started);
  release_slot(call);
  ++stats_.calls.at(static_cast<std::size_t>(outcome.status));
  stats_.call_time.add(now - call.started);
  const bool was_paused = pause_.on_trial() || pause_.resting(now);
  if (outcome.status == Status::kOk) {
    pause_.on_success(call.is_trial);
    if (outcome.retry_after) {
      last_error_ = outcome.detail;
      pause_.on_throttled(*outcome.retry_after, now);
    }
    call_time_.add(now - call.started);
    const wire::Announcement& source = slots_.find(call.worker)->announced;
    if (source.policy.cache > 0s) {
      shared_.cache.put(cache_key(name_, source.digest, call.key), outcome.body, now - outcome.age,
                        source.policy.cache);
    }
  } else {
    last_error_ = outcome.detail.empty() ? kStatusNames[outcome.status] : outcome.detail;
    if (outcome.retry_after) {
      pause_.on_throttled(*outcome.retry_after, now);
    } else if (outcome.status != Status::kRateLimited && outcome.status != Status::kOverloaded) {
      pause_.on_failure(call.is_trial, settings_.policy.pause_after_failures, now);
    }
  }
  if (was_paused != (pause_.on_trial() || pause_.resting(now))) shared_.directory_changed = true;
  answer(call, outcome, now);
}

void RetailerQueue::answer(const SharedJob& call, const wire::Outcome& outcome, TimePoint now) {
  for (const Caller& caller : call.callers) {
    if (caller.deadline <= now) {
      ++stats_.expired;
    } else {
      shared_.outbox.push_back({caller.peer, wire::Reply{caller.search_id, name_, outcome}});
    }
  }
}

void RetailerQueue::sweep(TimePoint now) {
  stats_.expired += calls_.expire(now);
  for (const JobTable::Ref call : calls_.running()) {
    const Millis timeout = slots_.find(call->worker)->announced.policy.timeout;
    if (now < call->started + timeout + kResultGrace) continue;
    finish(call, {Status::kTimeout, cat("its worker gave no result within ", timeout.count(), " ms")}, now);
  }
}

wire::DirectoryEntry RetailerQueue::entry(TimePoint now) const {
  wire::DirectoryEntry entry{.name = name_,
                             .workers = static_cast<std::int64_t>(slots_.ready()),
                             .queued = static_cast<std::int64_t>(calls_.waiting_count()),
                             .state = wire::RetailerState::kReady,
                             .last_error = last_error_,
                             .currency = settings_.currency};
  for (const WorkerSlots::Worker& assignee : slots_.all()) {
    if (assignee.announced.stale) entry.state = wire::RetailerState::kStale;
    if (!assignee.announced.problem.empty()) entry.last_error = assignee.announced.problem;
  }
  if (pause_.resting(now) || pause_.on_trial()) entry.state = wire::RetailerState::kPaused;
  if (entry.workers == 0) entry.state = wire::RetailerState::kNoWorker;
  return entry;
}

}  // namespace pb::broker
