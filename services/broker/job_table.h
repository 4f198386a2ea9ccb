#pragma once

#include <cstdint>
#include <list>
#include <string>
#include <unordered_map>
#include <vector>

#include "services/broker/outbox.h"

namespace pb::broker {

// A search that waits for a retailer's answer.
struct Caller {
  Peer peer;
  std::string search_id;
  TimePoint deadline;
};

// One question to a retailer, with everyone who waits for its answer.
struct SharedJob {
  // Equal for identical queries.
  std::string key;
  Query query;
  std::vector<Caller> callers;
  // The latest of the callers'.
  TimePoint deadline;
  bool lost_a_worker = false;

  // While it runs.
  std::int64_t job = 0;
  Peer worker;
  TimePoint started;
  bool is_trial = false;
};

// One retailer's calls: those waiting, oldest first, and those at workers.
class JobTable {
 public:
  using Ref = std::list<SharedJob>::iterator;

  // Adds the caller to an identical call, if there is one.
  bool join(const std::string& key, Caller& caller);
  void enqueue(std::string key, Query query, Caller caller);

  // Only if any is waiting.
  Ref next() { return waiting_.begin(); }
  void start(Ref call, std::int64_t job);
  // Puts a running call back at the head of the queue.
  void requeue(Ref call);
  SharedJob remove(Ref call);

  // Null unless that job is running.
  const Ref* find_running(std::int64_t job) const;
  std::vector<Ref> running();

  // Forgets callers whose time is up, and waiting calls that have none left. Returns how many callers went.
  std::size_t expire(TimePoint now);

  std::size_t waiting_count() const { return waiting_.size(); }
  std::size_t running_count() const { return running_.size(); }
  std::size_t caller_count() const { return callers_; }

 private:
  std::list<SharedJob> waiting_;
  std::list<SharedJob> running_;
  std::unordered_map<std::string_view, Ref> by_key_;
  std::unordered_map<std::int64_t, Ref> by_job_;
  std::size_t callers_ = 0;
};

}  // namespace pb::broker
