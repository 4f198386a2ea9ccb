#pragma once

#include "common/domain/alerting/tracking.h"

// Decides what one check of a watch stores and which alerts it sends. docs/watches.md states the rules for users.
namespace pb::alerting {

enum class AlertType : std::uint8_t { kBelow, kDrop, kLowest, kBackInStock, kBroken, kRecovered };
inline constexpr auto kAlertTypeNames = enum_names<AlertType>("price.below", "price.drop", "price.lowest", "stock.back",
                                                              "source.broken", "source.recovered");

struct Rules {
  std::optional<Decimal> below;
  std::optional<Decimal> drop_percent;
  std::optional<std::int64_t> lowest_in_days;
  bool back_in_stock = false;
};

struct Alert {
  AlertType type = AlertType::kBelow;
  Candidate about;
  // The best total before this check.
  std::optional<Decimal> previous;
};

struct Decision {
  Memory memory;
  std::vector<Point> points;
  // The cheapest offer whose price is not in doubt.
  std::optional<Candidate> best;
  // They may be sent only if the reading was reconciled from two reads.
  std::vector<Alert> alerts;
  // The sources that have just failed their third check in a row, and those that work again after that.
  std::vector<std::string> broken;
  std::vector<std::string> recovered;
  // The best total has fallen, so that `lowest_before` matters.
  bool has_fallen = false;
};

// `lowest_before` is the lowest believed total of the last `lowest_in_days`. Without it there is no `price.lowest`.
Decision decide(const Rules& rules, Memory memory, const Reading& reading, const std::optional<Decimal>& lowest_before,
                UtcTime now);

}  // namespace pb::alerting
