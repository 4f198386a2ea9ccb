#pragma once

#include <algorithm>
#include <atomic>

#include "common/infra/base/time.h"

namespace pb::search {

// Learns how long ranking takes for each offer, on this machine and under its present load, so that a search stops
// waiting early enough. A slow run counts at once, and is forgotten by degrees. Thread-safe.
class RankingPace {
 public:
  // With a margin for writing the answer, and for a run that is slower than the last.
  Duration time_per_offer() const { return 2 * per_offer_.load(); }

  void learn(std::size_t offers, Duration elapsed) {
    if (offers < kOffersMin) return;
    const Duration seen = std::min(elapsed / static_cast<std::int64_t>(offers), kPerOfferMax);
    per_offer_ = std::max(seen, (7 * per_offer_.load() + seen) / 8);
  }

 private:
  // A smaller run is mostly noise.
  static constexpr std::size_t kOffersMin = 500;
  static constexpr Duration kPerOfferMax = 25us;

  std::atomic<Duration> per_offer_{4us};
};

}  // namespace pb::search
