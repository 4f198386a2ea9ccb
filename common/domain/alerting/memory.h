#pragma once

#include "common/domain/alerting/reading.h"
#include "common/infra/base/time.h"

// What a watch remembers from one check to the next, and the points of its history.
namespace pb::alerting {

// What was true of one offer, or of a whole source, from some moment on. The latest point of a source is also the
// state of its line in a chart.
struct Point {
  UtcTime observed_at;
  std::string source;
  std::string retailer;
  // Empty where the source could not be read.
  std::string offer_id;
  PointState state = PointState::kPriced;
  std::optional<Decimal> total;
  Decimal assumed;
  // Whether its total counts towards the lowest price so far.
  bool is_believed = false;
};

struct OfferMemory {
  // A price that is far from the offer's usual one, and since when it has been seen.
  struct Doubt {
    Decimal price;
    UtcTime since;
  };

  std::string offer_id;
  // These four are as last seen.
  PointState state = PointState::kPriced;
  std::optional<Decimal> total;
  Decimal assumed;
  UtcTime seen_at;
  // The last believed total, with what was assumed. Nothing once the offer has been seen sold out.
  std::optional<Decimal> believed;
  // The believed prices of the last few checks, oldest first.
  std::vector<Decimal> prices;
  std::optional<Doubt> doubt;
  // It was last seen far below its rivals.
  bool is_below_rivals = false;
  // Since when its source has answered without an offer that can be bought.
  std::optional<UtcTime> missing_since;
};

struct SourceMemory {
  std::string source;
  std::string retailer;
  // Checks in a row.
  int failures = 0;
  int deferrals = 0;
  bool was_ever_read = false;
  // The offer of the source's latest point. It is empty for an unreadable source, and nothing if a point is owed.
  std::optional<std::string> charted;
  std::vector<OfferMemory> offers;
};

struct Memory {
  // The offer that set off the last `price.below`, which silences that rule.
  struct Trigger {
    std::string source;
    std::string offer_id;
    Decimal total;
  };
  struct Best {
    Decimal total;
    Decimal price;
  };

  // A source stays once it has been seen, so these are also the lines of the watch's chart.
  std::vector<SourceMemory> sources;
  std::optional<Trigger> trigger;
  // The last believed best, with what was assumed. A failure or a short absence does not raise it.
  std::optional<Best> best;
  bool all_sold_out = false;
  // Earlier points are of another search, and do not count towards the lowest price.
  UtcTime comparable_since;
  // Checks in a row that left something to be read again soon.
  int retries = 0;

  // Takes back all that was learnt from a point that the user has removed.
  void forget_point(const Point& point);
  // Takes back all that was learnt from an offer that the user has rejected.
  void forget_offer(std::string_view retailer, std::string_view offer_id);
  // For a watch whose search has changed.
  void start_over(UtcTime now);
};

}  // namespace pb::alerting
