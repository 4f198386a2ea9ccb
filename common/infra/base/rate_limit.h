#pragma once

#include <cstdint>

#include "common/infra/base/time.h"

namespace pb {

// At most so many calls in any window of this length.
struct RateLimit {
  std::int64_t calls = 1;
  Millis period{1000};
  bool operator==(const RateLimit&) const = default;
};

}  // namespace pb
