#pragma once

#include <cstdint>

#include "common/infra/base/enum_names.h"

namespace pb {

// What a source can say about an offer.
enum class Field : std::uint8_t {
  kId,
  kTitle,
  kBrand,
  kGtin,
  kMpn,
  kUrl,
  kImage,
  kSeller,
  kPrice,
  kCurrency,
  kPricePer,
  kPriceDecimals,
  kSalePrice,
  kSaleDates,
  kAvailability,
  kStock,
  kCondition,
  kShipping,
  kPackSize,
  kMinOrder,
  kOrderMultiple,
  kOrderFee,
  kPriceBreaks,
  kFromPrice,
  kMaxOrder,
  kNetPrice,
  kTaxPercent,
  kTaxIncluded,
  kDiscountPercent,
  kDiscountAmount,
  kSurcharge,
  kRecurringFee,
  kFreeShippingFrom,
  kExpirationDate,
  kCategory,
  kContents,
  kMeasurePrice,
  kSkip,
};
inline constexpr auto kFieldNames = enum_names<Field>(
    "id", "title", "brand", "gtin", "mpn", "url", "image", "seller", "price", "currency", "price_per", "price_decimals",
    "sale_price", "sale_price_effective_date", "availability", "stock", "condition", "shipping", "pack_size",
    "min_order", "order_multiple", "order_fee", "price_breaks", "from_price", "max_order", "net_price", "tax_percent",
    "tax_included", "discount_percent", "discount_amount", "surcharge", "recurring_fee", "free_shipping_from",
    "expiration_date", "category", "contents", "measure_price", "skip");
inline constexpr std::size_t kFieldCount = kFieldNames.all.size();

// One value for each field.
template <typename T>
struct PerField {
  std::array<T, kFieldCount> values{};

  T& operator[](Field field) { return values[static_cast<std::size_t>(field)]; }
  const T& operator[](Field field) const { return values[static_cast<std::size_t>(field)]; }
};

inline constexpr auto kFields = [] {
  std::array<Field, kFieldCount> fields{};
  for (std::size_t i = 0; i < kFieldCount; ++i) fields.at(i) = static_cast<Field>(i);
  return fields;
}();

}  // namespace pb
