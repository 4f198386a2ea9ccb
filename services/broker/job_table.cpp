#include "services/broker/job_table.h"

#include <algorithm>
#include <utility>

#include "common/infra/base/check.h"

namespace pb::broker {

bool JobTable::join(const std::string& key, Caller& caller) {
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return false;
  add_caller(found->second, std::move(caller));
  return true;
}

void JobTable::enqueue(std::string key, Query query, Caller caller) {
  const auto job = waiting_.insert(waiting_.end(), {.key = std::move(key), .query = std::move(query)});
  by_key_.emplace(job->key, job);
  add_caller(job, std::move(caller));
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

JobTable::Ref JobTable::next() {
  PB_CHECK(!waiting_.empty());
  return waiting_.begin();
}

const SharedJob& JobTable::next() const {
  PB_CHECK(!waiting_.empty());
  return waiting_.front();
}

void JobTable::start(Ref job, std::int64_t number) {
  PB_CHECK(job->job == 0 && !job->callers.empty());
  job->job = number;
  running_.splice(running_.end(), waiting_, job);
  by_number_.emplace(number, job);
}

void JobTable::requeue(Ref job) {
  PB_CHECK(job->job != 0);
  if (job->callers.empty()) {
    remove(job);
    return;
  }
  by_number_.erase(std::exchange(job->job, 0));
  waiting_.splice(waiting_.begin(), running_, job);
}

SharedJob JobTable::remove(Ref job) {
  // Without merging, the key may lead to another job.
  if (const auto found = by_key_.find(job->key); found != by_key_.end() && &*found->second == &*job)
    by_key_.erase(found);
  for (const Caller& caller : job->callers) unindex(caller);
  SharedJob removed = std::move(*job);
  (by_number_.erase(removed.job) > 0 ? running_ : waiting_).erase(job);
  return removed;
}

const JobTable::Ref* JobTable::find_running(std::int64_t number) const {
  const auto found = by_number_.find(number);
  return found == by_number_.end() ? nullptr : &found->second;
}

std::vector<JobTable::Ref> JobTable::running() {
  std::vector<Ref> refs;
  for (auto job = running_.begin(); job != running_.end(); ++job) refs.push_back(job);
  return refs;
}

std::size_t JobTable::expire(TimePoint now) {
  const std::size_t before = caller_count();
  for (std::list<SharedJob>* jobs : {&waiting_, &running_}) {
    for (auto next = jobs->begin(); next != jobs->end();) {
      const auto job = next++;
      job->callers.remove_if([&](const Caller& caller) {
        if (caller.deadline <= now) unindex(caller);
        return caller.deadline <= now;
      });
      if (job->callers.empty() && jobs == &waiting_) remove(job);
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
