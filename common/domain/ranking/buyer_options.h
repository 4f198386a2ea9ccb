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
  // Nothing lets the offers decide.
  std::optional<Currency> currency;
  // Empty lets the retailers decide.
  std::string country;
  // Nothing for any.
  std::optional<Condition> condition = Condition::kNew;
  std::vector<Caveat> exclude_caveats;
  // When sales must run, and what rates are old against.
  UtcTime time;
  // Totals leave out tax.
  bool net_prices = false;
  // Totals leave out shipping, and no minimum order value applies.
  bool goods_alone = false;
  // In the result's currency.
  std::optional<Decimal> min_total;
  std::optional<Decimal> max_total;
  // Only the very product that the query describes is wanted, and none that merely has its words.
  bool exact = false;
  // The currency of a result that has no offers.
  Currency fallback_currency = kUsDollar;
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
