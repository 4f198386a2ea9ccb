#include "services/cli/shown_result.h"

#include <nlohmann/json.hpp>

namespace pb::cli {
namespace {

using Json = nlohmann::json;

bool has_field(const Json& object, const char* key) { return object.contains(key) && !object[key].is_null(); }

template <typename T>
T field_of(const Json& object, const char* key, const T& absent = {}) {
  return has_field(object, key) ? object[key].get<T>() : absent;
}

std::string text_of(const Json& object, const char* key) { return field_of<std::string>(object, key); }

template <typename Read>
auto list_of(const Json& object, const char* key, const Read& read) {
  std::vector<decltype(read(object))> list;
  if (has_field(object, key)) std::ranges::transform(object[key], std::back_inserter(list), read);
  return list;
}

std::optional<Money> money_of(const Json& object, const char* key) {
  if (!has_field(object, key)) return std::nullopt;
  const auto amount = Decimal::parse(text_of(object[key], "amount"));
  const auto currency = Currency::parse(text_of(object[key], "currency"));
  return amount && currency ? std::optional(Money{*amount, *currency}) : std::nullopt;
}

std::optional<Measure> contents_of(const Json& object) {
  if (!has_field(object, "measure")) return std::nullopt;
  const auto amount = Decimal::parse(text_of(object["measure"], "amount"));
  const auto unit = kMeasureUnitNames.find(text_of(object["measure"], "unit"));
  return amount && unit ? std::optional(Measure{*amount, *unit}) : std::nullopt;
}

ShownOffer::Break read_shown_break(const Json& step) {
  return {field_of<std::int64_t>(step, "quantity"), money_of(step, "price")};
}

ShownOffer read_shown_offer(const Json& offer) {
  return {.retailer = text_of(offer, "retailer"),
          .title = text_of(offer, "title"),
          .url = text_of(offer, "url"),
          .condition = text_of(offer, "condition"),
          .reason = text_of(offer, "reason"),
          .extra_for = text_of(offer, "extra_for"),
          .tax_percent = text_of(offer, "tax_percent"),
          .caveats = field_of<std::vector<std::string>>(offer, "caveats"),
          .order_quantity = field_of<std::int64_t>(offer, "order_quantity", 1),
          .pack_size = field_of<std::int64_t>(offer, "pack_size", 1),
          .counts_packs = field_of<bool>(offer, "counts_packs"),
          .measure = contents_of(offer),
          .breaks = list_of(offer, "price_breaks", read_shown_break),
          .rate = has_field(offer, "rate") ? Decimal::parse(text_of(offer["rate"], "value")) : std::nullopt,
          .price = money_of(offer, "price"),
          .regular_price = money_of(offer, "regular_price"),
          .discount = money_of(offer, "discount"),
          .order_fee = money_of(offer, "order_fee"),
          .tax = money_of(offer, "tax"),
          .shipping = money_of(offer, "shipping"),
          .total = money_of(offer, "total"),
          .measure_price = money_of(offer, "measure_price"),
          .assumed_shipping = money_of(offer, "assumed_shipping"),
          .assumed_tax = money_of(offer, "assumed_tax")};
}

ShownProduct read_shown_product(const Json& product) {
  return {.title = text_of(product, "title"),
          .offer_count = field_of<std::int64_t>(product, "offer_count"),
          .lowest = money_of(product, "lowest"),
          .measure = contents_of(product),
          .measure_price = money_of(product, "measure_price")};
}

ShownRetailer read_shown_retailer(const Json& retailer) {
  return {.name = text_of(retailer, "name"),
          .status = text_of(retailer, "status"),
          .detail = text_of(retailer, "detail"),
          .truncated = field_of<bool>(retailer, "truncated"),
          .partial = field_of<bool>(retailer, "partial")};
}

}  // namespace

Result<ShownResult> read_result(std::string_view json) {
  try {
    const Json result = Json::parse(json);
    if (!result.at("retailers").is_array()) return Error{"it lists no retailers"};
    return ShownResult{
        .complete = field_of<bool>(result, "complete"),
        .detail = text_of(result, "detail"),
        .elapsed_ms = field_of<std::int64_t>(result, "elapsed_ms"),
        .quantity = field_of<std::int64_t>(result, "quantity", 1),
        .country = text_of(result, "country"),
        .country_guessed = field_of<bool>(result, "country_guessed"),
        .net = text_of(result, "prices") == "net",
        .by_measure = text_of(result, "sort") == "measure_price",
        .offset = field_of<std::int64_t>(result, "offset"),
        .best = has_field(result, "best") ? std::optional(read_shown_offer(result["best"])) : std::nullopt,
        .offers = list_of(result, "offers", read_shown_offer),
        .others = list_of(result, "others", read_shown_offer),
        .products = list_of(result, "products", read_shown_product),
        .offer_count = field_of<std::int64_t>(result, "offer_count"),
        .other_count = field_of<std::int64_t>(result, "other_count"),
        .product_count = field_of<std::int64_t>(result, "product_count"),
        .reasons = field_of<std::map<std::string, std::int64_t>>(result, "reasons"),
        .retailers = list_of(result, "retailers", read_shown_retailer)};
  } catch (const Json::exception& error) {
    return Error{error.what()};
  }
}

}  // namespace pb::cli
