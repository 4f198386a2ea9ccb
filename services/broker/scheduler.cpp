#include "services/broker/scheduler.h"

#include <algorithm>

#include "common/infra/base/check.h"

namespace pb::broker {

Scheduler::Choice Scheduler::choose(TimePoint now) const {
  const wire::Announcement* leading = slots_.leading();
  PB_CHECK(leading != nullptr);
  const bool uses_quota = leading->job_is_call && quota_.limited();
  Choice choice = choose_worker(*leading, uses_quota && !quota_.is_home(), now);
  if (choice.worker == nullptr) return choice;

  const bool is_contested = jobs_.waiting_count() > 1 && jobs_.running_count() > 0 &&
                            choice.worker->in_use + 1 == choice.worker->announced.slots;
  if (is_contested && jobs_.next().deadline - now < call_time_.usual_max()) return {.action = Action::kShed};

  if (const TimePoint turn = uses_quota ? quota_.turn(0, now) : now; turn > now) return {.until = turn};
  choice.takes_turn = uses_quota && !choice.needs_permit;
  return choice;
}

Scheduler::Choice Scheduler::choose_worker(const wire::Announcement& leading, bool needs_permit, TimePoint now) const {
  const auto rank = [](const WorkerSlots::Worker& worker) {
    return std::pair(worker.in_use - worker.announced.slots, worker.last_turn);
  };
  Choice choice{.needs_permit = needs_permit};
  for (const WorkerSlots::Worker& worker : slots_.all()) {
    // The leading worker is on standby only if all ready ones are.
    if (worker.in_use >= worker.announced.slots || (worker.announced.standby && !leading.standby)) continue;
    if (needs_permit && worker.announced.home != wire::QuotaHome::kElsewhere) continue;
    if (worker.retry_at > now) {
      choice.until = std::min(choice.until, worker.retry_at);
    } else if (choice.worker == nullptr || rank(worker) < rank(*choice.worker)) {
      choice.action = Action::kDispatch;
      choice.worker = &worker;
    }
  }
  return choice;
}

}  // namespace pb::broker
