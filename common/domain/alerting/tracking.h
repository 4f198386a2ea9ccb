#pragma once

#include "common/domain/alerting/memory.h"

// The first half of a check: it decides which prices to believe, and turns what changed into points.
namespace pb::alerting {

// After so long, an absent offer no longer counts as the best, and no longer silences `price.below`.
inline constexpr std::chrono::days kLongAbsence{7};
inline constexpr int kFailuresToBreak = 3;

// An offer that can be bought at a price that is not in doubt.
struct Candidate {
  std::string source;
  std::string retailer;
  Sighting offer;
  // False where the price is only seen again, or for the first time, after a failure or an absence.
  bool is_news = false;
  // Whether its source had been read before.
  bool source_is_known = false;
};

struct Tracked {
  std::vector<Point> points;
  // The cheapest first.
  std::vector<Candidate> candidates;
  std::vector<std::string> broken;
  std::vector<std::string> recovered;
  // A source was deferred or may soon be back, or two reads disagreed.
  bool wants_retry = false;
};

// Ends every source's line, for a watch that is not checked from `time` on.
std::vector<Point> end_lines(Memory& memory, UtcTime time);

// Brings the memory's sources up to date.
Tracked track(Memory& memory, const Reading& reading, UtcTime now);

}  // namespace pb::alerting
