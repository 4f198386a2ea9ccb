#pragma once

#include <functional>
#include <optional>

#include "common/infra/base/time.h"

namespace pb::worker {

// Asks for one more HTTP call under the retailer's quota. It answers once, on the loop, by the given time.
using AskPermit = std::function<void(TimePoint, std::function<void(bool)>)>;

// The time and the HTTP calls that one job or refresh may use.
struct CallBudget {
  // A refresh has none: each of its calls has the retailer's timeout to itself.
  std::optional<TimePoint> deadline;
  // Empty where the retailer has no quota.
  AskPermit ask_permit;
  // A dispatch grants one call. The grant lapses, since a call made later would fall into another window.
  TimePoint granted_until = TimePoint::min();
  // The job already has an answer of a kind, so each further call waits only briefly for a permit.
  bool is_optional = false;
  // When the searches that asked stop waiting. The job may go on, to fill the cache, but should not seek extras.
  TimePoint wanted_by = TimePoint::max();
};

}  // namespace pb::worker
