#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/domain/money/decimal.h"
#include "common/infra/base/enum_names.h"

// What one check of a watch saw. All amounts are in the watch's currency.
namespace pb::alerting {

enum class PointState : std::uint8_t { kPriced, kSuspect, kOutOfStock, kGone, kUnreadable };
inline constexpr auto kPointStateNames =
    enum_names<PointState>("priced", "suspect", "out_of_stock", "gone", "unreadable");

enum class SecondRead : std::uint8_t { kAgreesOrNotNeeded, kDiffers, kMissing };

// One offer of the watched product.
struct Sighting {
  std::string offer_id;
  // Priced, suspect beside its rivals, or out of stock. Only one that is out of stock may lack a total.
  PointState state = PointState::kPriced;
  std::optional<Decimal> total;
  // The shipping and tax that are not known, and that ranking adds to the total.
  Decimal assumed;
  // The item's own price. A misread one shows here, where shipping cannot hide it.
  Decimal price;
  // Its shipping or tax is not known.
  bool has_unknown_costs = false;
  // False for a from-price, an old price and the like. Such an offer is charted, but sets off nothing.
  bool may_alert = true;
  SecondRead second_read = SecondRead::kAgreesOrNotNeeded;

  // What the rules compare.
  Decimal compared() const { return total.value() + assumed; }
};

// What one source gave. A source is a retailer, or one of the watch's pages.
struct SourceReading {
  enum class Outcome : std::uint8_t {
    kRead,
    // An offer that is not among these may still exist.
    kPartial,
    kFailed,
    // It was not asked, through no fault of its own: its quota was spent, say.
    kDeferred,
  };

  // The retailer's name, or the page's address.
  std::string source;
  std::string retailer;
  Outcome outcome = Outcome::kRead;
  // Why it failed.
  std::string detail;
  std::vector<Sighting> offers;
  // Its failure may be over in a moment, as when its worker is restarting.
  bool may_recover_soon = false;

  bool was_read() const { return outcome == Outcome::kRead || outcome == Outcome::kPartial; }
  const Sighting* find(std::string_view offer_id) const;
};

using Reading = std::vector<SourceReading>;

// The second of two reads, with each offer's `second_read` set. A source that answered only the first time keeps that
// answer.
Reading reconcile(const Reading& first, Reading second);

}  // namespace pb::alerting
