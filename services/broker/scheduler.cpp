#include "services/broker/scheduler.h"

#include <algorithm>

#include "common/infra/base/check.h"

namespace pb::broker {

Scheduler::Choice Scheduler::choose(TimePoint now) const {
  const wire::Announcement* leading = slots_.leading();
  PB_CHECK(leading != nullptr);
  const bool uses_quota = leading->job_is_call && quota_.limited();
  const Choice worker = choose_worker(*leading, uses_quota && !quota_.is_home(), now);
  if (worker.worker == nullptr) return worker;

  const bool has_searches = jobs_.waiting_count(Priority::kSearch) > 0;
  if (jobs_.waiting_count(Priority::kBackground) > 0 && (!has_searches || overtaken_ >= kSearchesPerBackgroundJob)) {
    const Choice choice =
        background_has_room() ? choose_time(worker, Priority::kBackground, uses_quota, now) : Choice{};
    if (choice.action == Action::kDispatch || !has_searches) return choice;
  }
  const bool is_contested = jobs_.waiting_count(Priority::kSearch) > 1 && jobs_.running_count() > 0 &&
                            worker.worker->in_use + 1 == worker.worker->announced.slots;
  if (is_contested && jobs_.next(Priority::kSearch).deadline - now < call_time_.usual_max())
    return {.action = Action::kShed};
  return choose_time(worker, Priority::kSearch, uses_quota, now);
}

Scheduler::Choice Scheduler::choose_time(Choice choice, Priority priority, bool uses_quota, TimePoint now) const {
  if (const TimePoint turn = uses_quota ? quota_.turn(priority, 0, now) : now; turn > now) return {.until = turn};
  choice.priority = priority;
  choice.takes_turn = uses_quota && !choice.needs_permit;
  return choice;
}

bool Scheduler::background_has_room() const {
  std::size_t slots = 0;
  for (const WorkerSlots::Worker& worker : slots_.all()) {
    if (!worker.announced.standby) slots += static_cast<std::size_t>(worker.announced.slots);
  }
  return jobs_.running_count(Priority::kBackground) < std::max<std::size_t>(slots * 3 / 4, 1);
}

std::size_t Scheduler::jobs_ahead(Priority priority) const {
  if (priority == Priority::kBackground) return jobs_.waiting_count();
  const std::size_t searches = jobs_.waiting_count(Priority::kSearch);
  return searches + std::min(jobs_.waiting_count(Priority::kBackground), searches / kSearchesPerBackgroundJob);
}

void Scheduler::on_dispatch(Priority priority) {
  const bool overtakes = priority == Priority::kSearch && jobs_.waiting_count(Priority::kBackground) > 0;
  overtaken_ = overtakes ? overtaken_ + 1 : 0;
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
