#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/domain/money/money.h"
#include "common/infra/base/enum_names.h"
#include "common/infra/base/time.h"

namespace pb {

enum class Availability : std::uint8_t { kUnknown, kInStock, kOutOfStock, kPreorder, kBackorder };
inline constexpr auto kAvailabilityNames =
    enum_names<Availability>("unknown", "in_stock", "out_of_stock", "preorder", "backorder");

// kUnknown is a condition that was stated but not understood. It never counts as new.
enum class Condition : std::uint8_t { kNew, kUsed, kRefurbished, kUnknown };
inline constexpr auto kConditionNames = enum_names<Condition>("new", "used", "refurbished", "unknown");

struct PriceBreak {
  std::int64_t from_quantity = 1;
  Decimal price;
  bool operator==(const PriceBreak&) const = default;
};

struct Sale {
  Decimal price;
  std::optional<UtcTime> from;
  std::optional<UtcTime> until;

  bool runs_at(UtcTime time) const { return (!from || *from <= time) && (!until || time <= *until); }
  bool operator==(const Sale&) const = default;
};

struct ShippingRate {
  // Empty for every country.
  std::string country;
  // Nothing if the offer ships there at a cost that it does not state.
  std::optional<Money> cost;
  // This rate is not charged where the goods cost at least so much, in the offer's currency.
  std::optional<Decimal> free_from;
  // The offer is not delivered to this country. That says nothing of other countries.
  bool excluded = false;
  bool operator==(const ShippingRate&) const = default;
};

// What a worker concluded about an offer for one query, with the statistics of the retailer's whole catalogue at hand.
struct Finding {
  // One of the names in matching/match.h.
  std::string ground;
  // In thousandths, where the model decided.
  std::optional<std::int64_t> log_odds_milli;
  bool corrected_spelling = false;
  bool operator==(const Finding&) const = default;
};

// What a retailer lists, before anything is known of the buyer. Quantities count sales units.
struct Offer {
  std::string id;
  std::string title;
  std::string brand;
  // Valid, or empty.
  std::string gtin;
  std::string mpn;
  std::string url;
  std::string image;
  std::string seller;

  Currency currency = kUsDollar;
  // Positive. Only a sold-out offer may lack it.
  std::optional<Decimal> price;
  std::optional<Sale> sale;
  // By rising quantity.
  std::vector<PriceBreak> breaks;
  // Charged once per order, such as a fee for re-reeling.
  Decimal order_fee;
  std::vector<ShippingRate> shipping;

  Availability availability = Availability::kUnknown;
  std::optional<std::int64_t> stock;
  // Nothing if unstated; the title may still tell.
  std::optional<Condition> condition;
  std::optional<std::int64_t> pack_size;
  std::int64_t min_order = 1;
  std::int64_t order_multiple = 1;

  bool from_price = false;
  bool identifier_ambiguous = false;
  // The price was written like "1.226", and nothing told how to read it. It was taken for 1226, but every amount of
  // 1000 or more in `price`, `sale` and `breaks` may as well be a thousandth of that.
  bool price_guessed = false;
  // It states shipping that could not be read, so the retailer's flat rate does not stand in.
  bool shipping_unreadable = false;
  // It must be collected, and is not delivered anywhere.
  bool collection_only = false;
  // It is no longer offered from then on.
  std::optional<UtcTime> expires_at;
  // Set where this one offer could not be refreshed with the rest.
  std::optional<UtcTime> stale_since;
  // Nothing if the front end has to judge the offer itself.
  std::optional<Finding> finding;

  std::string category;
  // What one sales unit holds, as text such as "500 g" or "6 x 330 ml". If empty, the title may still tell.
  std::string contents;
  // Whether the prices include tax. Nothing means as the retailer's terms say.
  std::optional<bool> tax_included;
  // It replaces the retailer's rate.
  std::optional<Decimal> tax_percent;
  // The most that one order may have.
  std::optional<std::int64_t> max_order;

  // For one sales unit when `quantity` are bought at `time`. The offer must have a price.
  Decimal price_at(std::int64_t quantity, UtcTime time) const;
  bool can_be_bought() const;

  bool operator==(const Offer&) const = default;
};

}  // namespace pb
