#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/domain/offer/offer.h"
#include "common/domain/offer/status.h"

namespace pb::ranking {

// What the buyer wants, apart from the product.
struct BuyerOptions {
  std::int64_t quantity = 1;
  // Nothing means the one that all offers share, else USD.
  std::optional<Currency> currency;
  // Empty for any.
  std::string country;
  // Nothing for any.
  std::optional<Condition> condition = Condition::kNew;
  std::vector<Caveat> exclude_caveats;
  std::size_t limit = 20;
  // When sales must run, and what rates are old against.
  UtcTime time;
};

// Why an offer cannot win. Those nearest to winning come first.
enum class Reason : std::uint8_t {
  kUncertainMatch,
  kSuspectPrice,
  kOutdated,
  kCaveat,
  kNoExchangeRate,
  kBelowMinimumOrder,
  kNotDelivered,
  kInsufficientStock,
  kNotYetAvailable,
  kOutOfStock,
  kCondition,
  kAccessory,
  kDifferentProduct,
};
inline constexpr auto kReasonNames =
    enum_names<Reason>("uncertain_match", "suspect_price", "outdated", "caveat", "no_exchange_rate",
                       "below_minimum_order", "not_delivered", "insufficient_stock", "not_yet_available",
                       "out_of_stock", "condition", "accessory", "different_product");

}  // namespace pb::ranking
