#include "services/broker/job_table.h"

#include <algorithm>
#include <utility>

namespace pb::broker {

bool JobTable::join(const std::string& key, Caller& caller) {
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return false;
  SharedJob& call = *found->second;
  call.deadline = std::max(call.deadline, caller.deadline);
  call.callers.push_back(std::move(caller));
  ++callers_;
  return true;
}

void JobTable::enqueue(std::string key, Query query, Caller caller) {
  SharedJob& call = waiting_.emplace_back();
  call.key = std::move(key);
  call.query = std::move(query);
  call.deadline = caller.deadline;
  call.callers.push_back(std::move(caller));
  by_key_.emplace(call.key, std::prev(waiting_.end()));
  ++callers_;
}

void JobTable::start(Ref call, std::int64_t job) {
  call->job = job;
  running_.splice(running_.end(), waiting_, call);
  by_job_.emplace(job, call);
}

void JobTable::requeue(Ref call) {
  by_job_.erase(std::exchange(call->job, 0));
  waiting_.splice(waiting_.begin(), running_, call);
}

SharedJob JobTable::remove(Ref call) {
  // Without merging, the key may lead to another call.
  if (const auto found = by_key_.find(call->key); found != by_key_.end() && &*found->second == &*call)
    by_key_.erase(found);
  callers_ -= call->callers.size();
  SharedJob removed = std::move(*call);
  (by_job_.erase(removed.job) > 0 ? running_ : waiting_).erase(call);
  return removed;
}

const JobTable::Ref* JobTable::find_running(std::int64_t job) const {
  const auto found = by_job_.find(job);
  return found == by_job_.end() ? nullptr : &found->second;
}

std::vector<JobTable::Ref> JobTable::running() {
  std::vector<Ref> refs;
  for (auto call = running_.begin(); call != running_.end(); ++call) refs.push_back(call);
  return refs;
}

std::size_t JobTable::expire(TimePoint now) {
  const std::size_t before = callers_;
  for (std::list<SharedJob>* calls : {&waiting_, &running_}) {
    for (auto next = calls->begin(); next != calls->end();) {
      const auto call = next++;
      callers_ -= std::erase_if(call->callers, [&](const Caller& caller) { return caller.deadline <= now; });
      if (call->callers.empty() && calls == &waiting_) remove(call);
    }
  }
  return before - callers_;
}

}  // namespace pb::broker
