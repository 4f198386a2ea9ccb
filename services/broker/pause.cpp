#include "services/broker/pause.h"

namespace pb::broker {

void Pause::on_success(bool was_trial) {
  if (was_trial || !on_trial()) reset();
}

void Pause::on_failure(bool was_trial, std::int64_t failures_allowed, TimePoint now) {
  if (on_trial() && !was_trial) return;
  if (failures_allowed == 0) {
    reset();
  } else if (++failures_ >= failures_allowed) {
    until_ = now + backoff_.next();
  }
}

}  // namespace pb::broker
