#pragma once

#include <cstdint>

#include "common/infra/base/enum_names.h"

namespace pb {

// How asking one retailer ended.
enum class Status : std::uint8_t {
  kOk,
  kTimeout,
  kUnavailable,
  kError,
  kBlocked,
  kRateLimited,
  kPaused,
  kOverloaded,
  // Only while a search is open.
  kPending,
  // Only from a worker to a broker: "ask another".
  kBusy,
};
inline constexpr auto kStatusNames = enum_names<Status>("ok", "timeout", "unavailable", "error", "blocked",
                                                        "rate_limited", "paused", "overloaded", "pending", "busy");
inline constexpr std::size_t kFinalStatusCount = static_cast<std::size_t>(Status::kPending);

// Why an offer that can win should be read with care.
enum class Caveat : std::uint8_t {
  kShippingUnknown,
  kAvailabilityUnknown,
  kFromPrice,
  kIdentifierAmbiguous,
  kStale,
  kStaleRate,
  kSpelling,
  kTaxUnknown,
};
inline constexpr auto kCaveatNames =
    enum_names<Caveat>("shipping_unknown", "availability_unknown", "from_price", "identifier_ambiguous", "stale",
                       "stale_rate", "spelling", "tax_unknown");

}  // namespace pb
