#pragma once

#include <cstdint>
#include <vector>

#include "common/infra/base/rate_limit.h"

namespace pb {

// How a retailer wants to be asked. Workers announce it and the retailer's home broker enforces it.
struct Policy {
  Millis timeout{20'000};
  std::vector<RateLimit> rate_limits;
  Seconds cache{0};
  bool merge_requests = true;
  // Zero never pauses.
  std::int64_t pause_after_failures = 5;
  // Its search depends on the buyer's condition or country. Otherwise it is not told, and one reply serves all.
  bool wants_condition = false;
  bool wants_country = false;

  bool operator==(const Policy&) const = default;
};

}  // namespace pb
