#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/domain/offer/offer.h"

namespace pb {

// What a retailer adds to, or takes from, the prices that it lists.
struct Terms {
  // Of the amounts below; nothing means each offer's own.
  std::optional<Currency> currency;
  Decimal discount_percent;
  std::optional<Decimal> add_tax_percent;
  std::optional<Decimal> shipping;
  std::optional<Decimal> free_shipping_from;
  std::optional<Decimal> min_order_value;
  // Empty for everywhere.
  std::vector<std::string> ships_to;
  // The flat rates of single countries. `shipping` is then the rate for all others.
  std::vector<std::pair<std::string, Decimal>> shipping_by_country;
  std::optional<Decimal> included_tax_percent;
  // Prices leave out tax. `add_tax_percent` says so too.
  bool prices_are_net = false;
  // Shipping, the threshold and the minimum leave out tax.
  bool terms_are_net = false;

  bool operator==(const Terms&) const = default;
};

// One retailer's answer to one query.
struct RetailerReply {
  std::vector<Offer> offers;
  Terms terms;
  // When the source last confirmed these prices.
  UtcTime observed_at;
  // The retailer had more candidates than these.
  bool truncated = false;
  // The last refresh failed.
  bool stale = false;
  // The retailer's own barcode search returned these offers.
  bool found_by_gtin = false;
  // A part of the answer, such as a later page, could not be had.
  bool partial = false;
  // The offers come from a file that is older than the retailer's `stale_after_s`.
  bool too_old = false;
  // When the refreshes of a stale source began to fail. Nothing means at `observed_at`.
  std::optional<UtcTime> failing_since;

  bool operator==(const RetailerReply&) const = default;
};

}  // namespace pb
