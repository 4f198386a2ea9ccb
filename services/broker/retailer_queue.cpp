#include "services/broker/retailer_queue.h"

#include "common/infra/base/text.h"
#include "proto/filter_codec.h"

namespace pb::broker {
namespace {

std::string key_of(const Query& query) {
  std::string key;
  for (const std::string* part : {&query.q, &query.gtin, &query.mpn, &query.brand, &query.country, &query.url}) {
    key.append(std::to_string(part->size())).append(1, ':').append(*part);
  }
  if (query.condition) key.append(kConditionNames[*query.condition]);
  if (query.filter != Filter{}) key += wire::encode_filter(query.filter);
  return key;
}

std::string cache_key(std::string_view retailer, std::string_view digest, std::string_view query_key) {
  return cat(retailer, '\n', digest, '\n', query_key);
}

}  // namespace

void RetailerQueue::on_announcement(const Peer& worker, TimePoint started, wire::Announcement announcement,
                                    TimePoint now) {
  if (quota_.merge(std::exchange(announcement.usage, {}), now)) shared_.changed_ledgers.insert(name_);
  // It asks its new home again.
  if (announcement.home == wire::QuotaHome::kElsewhere) drop_permits_of(worker);
  if (slots_.announce(worker, started, std::move(announcement))) shared_.directory_changed = true;
  unserved_since_.reset();
  on_workers_changed(now);
}

void RetailerQueue::on_worker_gone(const Peer& worker, bool left_in_order, TimePoint now) {
  // Newest first, as each goes back to the head of the queue.
  std::vector<JobTable::Ref> running = jobs_.running();
  std::ranges::reverse(running);
  for (const JobTable::Ref job : running) {
    if (job->worker != worker) continue;
    release_slot(*job);
    if (job->lost_a_worker && !left_in_order) {
      answer(jobs_.remove(job), {Status::kError, "two workers were lost while they handled this request"}, now);
      continue;
    }
    job->lost_a_worker = job->lost_a_worker || !left_in_order;
    ++stats_.retried;
    jobs_.requeue(job);
  }
  drop_permits_of(worker);
  slots_.remove(worker);
  if (slots_.all().empty()) unserved_since_ = now;
  shared_.directory_changed = true;
  on_workers_changed(now);
}

void RetailerQueue::on_workers_changed(TimePoint now) {
  if (const wire::Announcement* leading = slots_.leading()) {
    // Failures under other settings say nothing about these.
    if (leading->digest != settings_.digest) {
      pause_.reset();
      // Nor may a new search share a call that was made under them.
      jobs_.stop_sharing();
      last_call_failed_ = false;
    }
    settings_ = *leading;
  }
  quota_.on_workers(slots_, settings_.policy.rate_limits, now);
  advance(now);
}

void RetailerQueue::on_request(const Peer& frontend, wire::Request request, TimePoint now) {
  Caller caller{frontend, std::move(request.search_id), now + request.budget,
                request.background ? Priority::kBackground : Priority::kSearch};
  if (!settings_.policy.wants_condition) request.query.condition.reset();
  if (!settings_.policy.wants_country) request.query.country.clear();
  // A shop is asked the same whatever the filter, so one call and one cached reply serve all.
  if (settings_.job_is_call) request.query.filter = {};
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
  // The last quarter of the queue is for searches.
  const std::size_t reserved = caller.priority == Priority::kBackground ? shared_.callers_max / 4 : 0;
  if (jobs_.caller_count() + reserved >= shared_.callers_max) {
    return {{Status::kOverloaded, cat(jobs_.caller_count(), " requests are already waiting")}};
  }
  if (settings_.policy.merge_requests && jobs_.join(key, caller)) {
    ++stats_.merged;
    return std::nullopt;
  }
  if (auto refusal = obstacle(now)) return refusal;
  if (settings_.job_is_call) {
    const TimePoint turn =
        quota_.turn(caller.priority, pending_permits_.size() + scheduler_.jobs_ahead(caller.priority), now);
    if (turn > now && turn >= caller.deadline) {
      return {{Status::kRateLimited, "its rate limit allows no call before the deadline", to_millis(turn - now)}};
    }
  }
  jobs_.enqueue(std::move(key), std::move(query), std::move(caller));
  return std::nullopt;
}

std::optional<wire::Outcome> RetailerQueue::obstacle(TimePoint now) const {
  if (slots_.ready() == 0) {
    return {{Status::kUnavailable,
             settings_.problem.empty() ? "no worker" : "no worker; last error: " + settings_.problem}};
  }
  if (now >= paused_until() && !(trial_running_ && pause_.on_trial())) return std::nullopt;
  // The pause may have been asked of another broker.
  const std::string_view cause = last_error_.empty() ? std::string_view("the shop asks to slow down") : last_error_;
  return {{Status::kPaused, cat("paused after: ", cause), to_millis(std::max(paused_until(), now) - now)}};
}

void RetailerQueue::advance(TimePoint now) {
  grant_permits(now);
  while (true) {
    clear_head(Priority::kSearch, now);
    clear_head(Priority::kBackground, now);
    if (jobs_.waiting_count() == 0) return;
    const Scheduler::Choice choice = scheduler_.choose(now);
    if (choice.action == Scheduler::Action::kDispatch) {
      dispatch(choice, now);
    } else if (choice.action == Scheduler::Action::kShed) {
      answer(jobs_.remove(jobs_.next(choice.priority)), {Status::kOverloaded, "no slot came free in time"}, now);
    } else {
      wake_at(choice.until);
      return;
    }
  }
}

void RetailerQueue::clear_head(Priority priority, TimePoint now) {
  while (jobs_.waiting_count(priority) > 0) {
    const auto job = jobs_.next(priority);
    if (job->deadline <= now) {
      stats_.expired += jobs_.remove(job).callers.size();
    } else if (const auto refusal = obstacle(now)) {
      answer(jobs_.remove(job), *refusal, now);
    } else {
      return;
    }
  }
}

void RetailerQueue::take_turn(Priority priority, TimePoint now) {
  if (!quota_.limited()) return;
  quota_.record_call(priority, now);
  shared_.changed_ledgers.insert(name_);
}

void RetailerQueue::on_permit_request(const Peer& worker, const wire::PermitRequest& request, TimePoint now) {
  const TimePoint deadline = now + request.budget;
  if (quota_.turn(Priority::kSearch, pending_permits_.size(), now) >= deadline ||
      pending_permits_.size() >= shared_.callers_max) {
    shared_.outbox.push_back({worker, wire::Permit{request.permit, false}});
    return;
  }
  pending_permits_.push_back({worker, request.permit, deadline});
  grant_permits(now);
}

void RetailerQueue::drop_permits_of(const Peer& worker) {
  std::erase_if(pending_permits_, [&](const PendingPermit& permit) { return permit.worker == worker; });
}

// Permits go before new jobs: finishing a call is worth more than starting one.
void RetailerQueue::grant_permits(TimePoint now) {
  for (; !pending_permits_.empty(); pending_permits_.pop_front()) {
    const PendingPermit& permit = pending_permits_.front();
    if (permit.deadline <= now || now < paused_until()) {
      shared_.outbox.push_back({permit.worker, wire::Permit{permit.permit, false}});
      continue;
    }
    if (!quota_.is_home()) return;
    if (const TimePoint turn = quota_.turn(Priority::kSearch, 0, now); turn > now) {
      wake_at(turn);
      return;
    }
    take_turn(Priority::kSearch, now);
    shared_.outbox.push_back({permit.worker, wire::Permit{permit.permit, true, name_, quota_.usage(now)}});
  }
}

void RetailerQueue::dispatch(const Scheduler::Choice& choice, TimePoint now) {
  const auto job = jobs_.next(choice.priority);
  const wire::Announcement& announced = choice.worker->announced;
  job->worker = choice.worker->peer;
  job->started = now;
  job->digest = announced.digest;
  job->cache = announced.policy.cache;
  job->timeout = announced.policy.timeout;
  job->worker_on_standby = announced.standby;
  job->is_trial = pause_.on_trial();
  trial_running_ = trial_running_ || job->is_trial;
  slots_.occupy(job->worker);
  jobs_.start(job, ++shared_.last_job);
  if (choice.takes_turn) take_turn(choice.priority, now);
  scheduler_.on_dispatch(choice.priority);
  shared_.outbox.push_back(
      {job->worker, wire::Job{job->job, name_, job->callers.front().search_id, job->query, choice.needs_permit,
                              quota_.usage(now), to_millis(std::max(job->deadline, now) - now)}});
}

void RetailerQueue::release_slot(const SharedJob& job, TimePoint retry_at) {
  slots_.release(job.worker, retry_at);
  if (job.is_trial) trial_running_ = false;
}

bool RetailerQueue::on_result(const Peer& worker, const wire::JobResult& result, TimePoint now) {
  const JobTable::Ref* found = jobs_.find_running(result.job);
  if (found == nullptr || (*found)->worker != worker) return false;
  const auto job = *found;
  if (result.outcome.status == Status::kBusy) {
    release_slot(*job, now + kBusyRetry);
    jobs_.requeue(job);
  } else {
    finish(job, result.outcome, now);
  }
  advance(now);
  return true;
}

void RetailerQueue::finish(JobTable::Ref ref, wire::Outcome outcome, TimePoint now) {
  const SharedJob job = jobs_.remove(ref);
  const Duration elapsed = now - job.started;
  outcome.call_time = to_millis(elapsed);
  release_slot(job);
  ++stats_.calls.at(static_cast<std::size_t>(outcome.status));
  stats_.call_time.add(elapsed);
  if (outcome.status == Status::kOk) {
    scheduler_.on_success(elapsed);
    if (job.cache > 0s)
      shared_.cache.put(cache_key(name_, job.digest, job.key), outcome.body, now - outcome.age, job.cache);
  }
  const bool was_paused = shown_as_paused(now);
  update_pause(job, outcome, now);
  if (was_paused != shown_as_paused(now)) shared_.directory_changed = true;
  answer(job, outcome, now);
}

void RetailerQueue::update_pause(const SharedJob& job, const wire::Outcome& outcome, TimePoint now) {
  if (outcome.status == Status::kOk) last_ok_at_ = now;
  if (outcome.status != Status::kOk || outcome.retry_after) {
    last_error_ = outcome.detail.empty() ? kStatusNames[outcome.status] : outcome.detail;
    last_error_at_ = now;
  }
  if (outcome.retry_after) {
    quota_.record_pause(job.digest, *outcome.retry_after, now);
    shared_.changed_ledgers.insert(name_);
  }
  const bool was_held_back =
      outcome.retry_after || outcome.status == Status::kRateLimited || outcome.status == Status::kOverloaded;
  // A worker on standby has not called the shop, and one with older settings is about to be replaced.
  const bool speaks_for_shop = !job.worker_on_standby && job.digest == settings_.digest;
  if (outcome.status == Status::kOk || outcome.shop_is_healthy) {
    pause_.on_success(job.is_trial);
    last_call_failed_ = false;
  } else if (!was_held_back && speaks_for_shop) {
    pause_.on_failure(job.is_trial, settings_.policy.pause_after_failures, now);
    last_call_failed_ = true;
  }
}

void RetailerQueue::answer(const SharedJob& job, const wire::Outcome& outcome, TimePoint now) {
  for (const Caller& caller : job.callers) {
    if (caller.deadline <= now) {
      ++stats_.expired;
    } else {
      shared_.outbox.push_back({caller.peer, wire::Reply{caller.search_id, name_, outcome}});
    }
  }
}

void RetailerQueue::sweep(TimePoint now) {
  stats_.expired += jobs_.expire(now);
  for (const JobTable::Ref job : jobs_.running()) {
    if (now < job->started + job->timeout + kResultGrace) continue;
    finish(job, {Status::kTimeout, cat("its worker gave no result within ", job->timeout.count(), " ms")}, now);
  }
}

wire::DirectoryEntry RetailerQueue::entry(TimePoint now) const {
  wire::DirectoryEntry entry{.name = name_,
                             .workers = static_cast<std::int64_t>(slots_.ready()),
                             .queued = static_cast<std::int64_t>(jobs_.waiting_count()),
                             .state = wire::RetailerState::kReady,
                             .last_error = last_error_,
                             .currency = settings_.currency,
                             .kind = settings_.kind};
  entry.failing = last_call_failed_;
  entry.withdrawn = settings_.withdrawn;
  if (last_ok_at_) entry.last_ok_age = to_millis(now - *last_ok_at_);
  if (last_error_at_) entry.last_error_age = to_millis(now - *last_error_at_);
  if (paused_until() > now) entry.retry_in = to_millis(paused_until() - now);
  for (const WorkerSlots::Worker& worker : slots_.all()) {
    // Searches go to a worker that has offers, so its report counts.
    if (worker.announced.feed && (!entry.feed || entry.feed->offers == 0)) entry.feed = worker.announced.feed;
    if (worker.announced.stale) entry.state = wire::RetailerState::kStale;
    if (!worker.announced.problem.empty()) entry.last_error = worker.announced.problem;
  }
  if (entry.feed) {
    entry.failing = entry.feed->offers == 0 && (entry.feed->loaded_age || entry.feed->failure_age);
    if (entry.feed->failure_age) entry.last_error_age = entry.feed->failure_age;
    if (entry.feed->retry_in) entry.retry_in = entry.feed->retry_in;
  }
  if (shown_as_paused(now)) entry.state = wire::RetailerState::kPaused;
  if (entry.workers == 0) entry.state = wire::RetailerState::kNoWorker;
  return entry;
}

}  // namespace pb::broker
