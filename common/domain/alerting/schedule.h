#pragma once

#include <string_view>

#include "common/infra/base/backoff.h"

namespace pb::alerting {

// The wait that follows so many failures in a row, where only their number was kept.
Seconds wait_after(int failures, Backoff backoff);

// When a watch that was checked at `now` is due again. Each watch has its own place in the cycle, and moves towards it
// by at most a tenth of `every` a check, so that watches that were made together, or held up together, spread out.
// `retries` counts the checks in a row that left something unread; these are repeated sooner, with back-off.
UtcTime next_check_at(std::string_view watch_id, Seconds every, int retries, UtcTime now);

}  // namespace pb::alerting
