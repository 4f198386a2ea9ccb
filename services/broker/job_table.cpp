#include "services/broker/job_table.h"

#include <algorithm>
#include <utility>

#include "common/infra/base/check.h"

namespace pb::broker {

bool JobTable::join(const std::string& key, Caller& caller) {
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return false;
  const auto job = found->second;
  if (caller.priority < job->priority) {
    std::list<SharedJob>& from = list_for(*job);
    job->priority = caller.priority;
    list_for(*job).splice(list_for(*job).end(), from, job);
  }
  add_caller(job, std::move(caller));
  return true;
}

void JobTable::enqueue(std::string key, Query query, Caller caller) {
  SharedJob fresh{.key = std::move(key), .query = std::move(query), .priority = caller.priority};
  std::list<SharedJob>& waiting = list_for(fresh);
  const auto job = waiting.insert(waiting.end(), std::move(fresh));
  by_key_.emplace(job->key, job);
  add_caller(job, std::move(caller));
}

std::list<SharedJob>& JobTable::list_for(const SharedJob& job) {
  Lists& lists = lists_.at(static_cast<std::size_t>(job.priority));
  return job.job == 0 ? lists.waiting : lists.running;
}

void JobTable::add_caller(Ref job, Caller caller) {
  job->deadline = std::max(job->deadline, caller.deadline);
  const auto added = job->callers.insert(job->callers.end(), std::move(caller));
  by_search_.emplace(added->search_id, Place{job, added});
}

void JobTable::unindex(const Caller& caller) {
  const auto [first, last] = by_search_.equal_range(caller.search_id);
  const auto entry = std::find_if(first, last, [&](const auto& each) { return &*each.second.caller == &caller; });
  PB_CHECK(entry != last);
  by_search_.erase(entry);
}

JobTable::Ref JobTable::next(Priority priority) {
  PB_CHECK(waiting_count(priority) > 0);
  return lists_.at(static_cast<std::size_t>(priority)).waiting.begin();
}

const SharedJob& JobTable::next(Priority priority) const {
  PB_CHECK(waiting_count(priority) > 0);
  return lists_of(priority).waiting.front();
}

void JobTable::start(Ref job, std::int64_t number) {
  PB_CHECK(job->job == 0 && !job->callers.empty());
  std::list<SharedJob>& waiting = list_for(*job);
  job->job = number;
  list_for(*job).splice(list_for(*job).end(), waiting, job);
  by_number_.emplace(number, job);
}

void JobTable::requeue(Ref job) {
  PB_CHECK(job->job != 0);
  if (job->callers.empty()) {
    remove(job);
    return;
  }
  std::list<SharedJob>& running = list_for(*job);
  by_number_.erase(std::exchange(job->job, 0));
  list_for(*job).splice(list_for(*job).begin(), running, job);
}

SharedJob JobTable::remove(Ref job) {
  // Without merging, the key may lead to another job.
  if (const auto found = by_key_.find(job->key); found != by_key_.end() && &*found->second == &*job)
    by_key_.erase(found);
  for (const Caller& caller : job->callers) unindex(caller);
  SharedJob removed = std::move(*job);
  by_number_.erase(removed.job);
  list_for(removed).erase(job);
  return removed;
}

const JobTable::Ref* JobTable::find_running(std::int64_t number) const {
  const auto found = by_number_.find(number);
  return found == by_number_.end() ? nullptr : &found->second;
}

std::vector<JobTable::Ref> JobTable::running() {
  std::vector<Ref> refs;
  for (Lists& lists : lists_) {
    for (auto job = lists.running.begin(); job != lists.running.end(); ++job) refs.push_back(job);
  }
  return refs;
}

std::size_t JobTable::expire(TimePoint now) {
  const std::size_t before = caller_count();
  for (std::list<SharedJob>* jobs : {&lists_[0].waiting, &lists_[0].running, &lists_[1].waiting, &lists_[1].running}) {
    for (auto next = jobs->begin(); next != jobs->end();) {
      const auto job = next++;
      job->callers.remove_if([&](const Caller& caller) {
        if (caller.deadline <= now) unindex(caller);
        return caller.deadline <= now;
      });
      if (job->callers.empty() && job->job == 0) remove(job);
    }
  }
  return before - caller_count();
}

std::size_t JobTable::cancel(std::string_view search_id) {
  std::size_t cancelled = 0;
  for (auto entry = by_search_.find(search_id); entry != by_search_.end(); entry = by_search_.find(search_id)) {
    const auto [job, caller] = entry->second;
    by_search_.erase(entry);
    job->callers.erase(caller);
    if (job->callers.empty() && job->job == 0) remove(job);
    ++cancelled;
  }
  return cancelled;
}

}  // namespace pb::broker
