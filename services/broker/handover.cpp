#include "services/broker/handover.h"

namespace pb::broker {

void Handover::on_heartbeat(const Load& load, TimePoint now) {
  load_ = load;
  if (load.has_frontend && load.has_worker) {
    connected_since_ = connected_since_.value_or(now);
  } else {
    connected_since_.reset();
  }
}

Result<void> Handover::readiness(TimePoint now) const {
  if (is_leaving()) return Error{"the broker is stopping"};
  if (!load_.has_worker) return Error{"no worker is ready"};
  if (!load_.has_frontend) return Error{"no front end has connected"};
  if (now - connected_since_.value_or(now) < kConnectTime) return Error{"other processes may still be connecting"};
  return {};
}

bool Handover::may_exit(const Load& load, TimePoint now) const {
  if (!leaving_since_) return false;
  const bool is_unused = !load.has_jobs && (!load.has_frontend || now - last_request_ >= wire::kHeartbeatInterval);
  return is_unused || now - *leaving_since_ >= kDrainTimeMax;
}

}  // namespace pb::broker
