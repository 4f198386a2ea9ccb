#pragma once

#include <array>
#include <cstdint>
#include <list>
#include <string>
#include <unordered_map>
#include <vector>

#include "services/broker/outbox.h"

namespace pb::broker {

// Somebody waits for a search at a screen. Background work, such as a basket or a watch, can take its time.
enum class Priority : std::uint8_t { kSearch, kBackground };

// A search that waits for a retailer's answer.
struct Caller {
  Peer peer;
  std::string search_id;
  TimePoint deadline;
  Priority priority = Priority::kSearch;
};

// One query for a retailer, with every search that waits for its answer.
struct SharedJob {
  // Equal for identical queries.
  std::string key;
  Query query;
  std::list<Caller> callers;
  // No caller's deadline is later.
  TimePoint deadline;
  // The highest of those who have joined it.
  Priority priority = Priority::kBackground;
  bool lost_a_worker = false;

  // The rest is set while it runs. The settings are those that its worker had when it started.
  std::int64_t job = 0;
  Peer worker;
  TimePoint started;
  std::string digest;
  Seconds cache{0};
  Millis timeout{0};
  bool is_trial = false;
  bool worker_on_standby = false;
};

// Holds one retailer's jobs: those that wait, oldest first for each priority, and those at workers.
// A RetailerQueue owns it.
class JobTable {
 public:
  using Ref = std::list<SharedJob>::iterator;

  // Adds the caller to an identical job, if there is one. A search raises the priority of a background job.
  bool join(const std::string& key, Caller& caller);
  void enqueue(std::string key, Query query, Caller caller);
  // No later caller can join the jobs that there are now.
  void stop_sharing() { by_key_.clear(); }

  // The oldest waiting job of that priority. There must be one.
  Ref next(Priority priority);
  const SharedJob& next(Priority priority) const;
  void start(Ref job, std::int64_t number);
  // Puts a running job back at the head of the queue, or drops it if nobody waits for it any more.
  void requeue(Ref job);
  SharedJob remove(Ref job);

  // Null unless that job is running.
  const Ref* find_running(std::int64_t number) const;
  std::vector<Ref> running();

  // Each forgets some callers, and the waiting jobs that have none left. Each returns how many callers went.
  std::size_t expire(TimePoint now);
  std::size_t cancel(std::string_view search_id);

  std::size_t waiting_count(Priority priority) const { return lists_of(priority).waiting.size(); }
  std::size_t running_count(Priority priority) const { return lists_of(priority).running.size(); }
  std::size_t waiting_count() const { return waiting_count(Priority::kSearch) + waiting_count(Priority::kBackground); }
  std::size_t running_count() const { return by_number_.size(); }
  std::size_t caller_count() const { return by_search_.size(); }

 private:
  struct Place {
    Ref job;
    std::list<Caller>::iterator caller;
  };
  struct Lists {
    std::list<SharedJob> waiting;
    std::list<SharedJob> running;
  };

  const Lists& lists_of(Priority priority) const { return lists_.at(static_cast<std::size_t>(priority)); }
  // The list that a job of its priority and state belongs in.
  std::list<SharedJob>& list_for(const SharedJob& job);
  void add_caller(Ref job, Caller caller);
  void unindex(const Caller& caller);

  std::array<Lists, 2> lists_;
  std::unordered_map<std::string_view, Ref> by_key_;
  std::unordered_map<std::int64_t, Ref> by_number_;
  std::unordered_multimap<std::string_view, Place> by_search_;
};

}  // namespace pb::broker
