#pragma once

#include <cstdint>

#include "services/broker/call_time.h"
#include "services/broker/job_table.h"
#include "services/broker/retailer_quota.h"
#include "services/broker/worker_slots.h"

namespace pb::broker {

// Chooses what happens next to a retailer's waiting jobs: which worker gets the oldest, or why it cannot go yet.
// It only looks; its RetailerQueue carries the choice out.
class Scheduler {
 public:
  enum class Action : std::uint8_t {
    kDispatch,
    // Until `until`, or until something else changes.
    kWait,
    // Others want the last free slot, and this job would most likely finish after its callers have gone.
    kShed,
  };
  struct Choice {
    Action action = Action::kWait;
    TimePoint until = TimePoint::max();
    const WorkerSlots::Worker* worker = nullptr;
    // Whether the job uses a turn of the quota here, or its worker must ask the home broker for one.
    bool takes_turn = false;
    bool needs_permit = false;
  };

  // What it looks at must outlive it.
  Scheduler(const JobTable& jobs, const WorkerSlots& slots, const RetailerQuota& quota)
      : jobs_(jobs), slots_(slots), quota_(quota) {}

  // For the oldest waiting job. There must be one, and a ready worker.
  Choice choose(TimePoint now) const;
  void on_success(Duration call_time) { call_time_.add(call_time); }

 private:
  // The worker with most free slots, and among equals the one that has waited longest.
  Choice choose_worker(const wire::Announcement& leading, bool needs_permit, TimePoint now) const;

  const JobTable& jobs_;
  const WorkerSlots& slots_;
  const RetailerQuota& quota_;
  CallTime call_time_;
};

}  // namespace pb::broker
