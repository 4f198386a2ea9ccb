#pragma once

#include <cstdint>

#include "services/broker/call_time.h"
#include "services/broker/job_table.h"
#include "services/broker/retailer_quota.h"
#include "services/broker/worker_slots.h"

namespace pb::broker {

// Chooses which of a retailer's waiting jobs goes next and to which worker, or how long all must wait. Searches go
// first, oldest first. Background jobs leave them a quarter of the slots, but get every fifth call while both wait. Its
// RetailerQueue owns it, and carries the choice out.
class Scheduler {
 public:
  static constexpr std::size_t kSearchesPerBackgroundJob = 4;

  enum class Action : std::uint8_t {
    kDispatch,
    // Until `until`, or until something else changes.
    kWait,
    // Others want the last free slot, and this job would most likely finish after its callers have gone.
    kShed,
  };
  struct Choice {
    Action action = Action::kWait;
    // The job is the oldest of this priority.
    Priority priority = Priority::kSearch;
    TimePoint until = TimePoint::max();
    const WorkerSlots::Worker* worker = nullptr;
    // Whether the job uses a turn of the quota here, or its worker must ask the home broker for one.
    bool takes_turn = false;
    bool needs_permit = false;
  };

  // What it looks at must outlive it.
  Scheduler(const JobTable& jobs, const WorkerSlots& slots, const RetailerQuota& quota)
      : jobs_(jobs), slots_(slots), quota_(quota) {}

  // There must be a waiting job and a ready worker.
  Choice choose(TimePoint now) const;
  // How many waiting jobs would go before a new one.
  std::size_t jobs_ahead(Priority priority) const;
  void on_dispatch(Priority priority);
  void on_success(Duration call_time) { call_time_.add(call_time); }

 private:
  // `choice` has a worker. This adds when the oldest job of that priority may go to it.
  Choice choose_time(Choice choice, Priority priority, bool uses_quota, TimePoint now) const;
  bool background_has_room() const;
  // The worker with most free slots, and among equals the one that has waited longest.
  Choice choose_worker(const wire::Announcement& leading, bool needs_permit, TimePoint now) const;

  const JobTable& jobs_;
  const WorkerSlots& slots_;
  const RetailerQuota& quota_;
  CallTime call_time_;
  // Searches that have gone while the oldest background job waited.
  std::size_t overtaken_ = 0;
};

}  // namespace pb::broker
