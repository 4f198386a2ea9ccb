#include "services/cli/offer_table.h"

#include "common/domain/matching/matcher.h"
#include "common/domain/measure/contents.h"
#include "common/infra/base/text.h"
#include "services/cli/table.h"

namespace pb::cli {
namespace {

std::string remarks_on(const Offer& offer, const matching::Title& title) {
  std::vector<std::string> parts;
  const Condition condition = matching::condition_of(offer, title);
  const std::int64_t pack = offer.pack_size.value_or(title.pack.value_or(1));
  if (offer.from_price) parts.emplace_back("from");
  if (offer.sale && offer.price)
    parts.push_back(cat("sale ", Money{offer.sale->price, offer.currency}.amount_text(), " for ",
                        Money{*offer.price, offer.currency}.amount_text()));
  if (condition != Condition::kNew) parts.push_back(cat("condition ", kConditionNames[condition]));
  if (offer.price_guessed) parts.emplace_back("price guessed; set `locale`");
  if (offer.tax_included) parts.emplace_back(*offer.tax_included ? "with tax" : "without tax");
  if (offer.tax_percent) parts.push_back(cat("tax ", offer.tax_percent->to_string(), '%'));
  if (offer.collection_only) parts.emplace_back("collection only");
  if (pack != 1) parts.push_back(cat("pack of ", pack));
  if (offer.min_order != 1) parts.push_back(cat("at least ", offer.min_order));
  if (offer.order_multiple != 1) parts.push_back(cat("in steps of ", offer.order_multiple));
  for (const PriceBreak& step : offer.breaks)
    parts.push_back(cat(step.from_quantity, "+ at ", Money{step.price, offer.currency}.amount_text()));
  if (!offer.seller.empty()) parts.push_back("by " + offer.seller);
  return join(parts, ", ");
}

std::string shipping_of(const Offer& offer) {
  std::vector<std::string> rates;
  rates.reserve(offer.shipping.size());
  for (const ShippingRate& rate : offer.shipping)
    rates.emplace_back(trim(cat(rate.country, ' ', rate.cost ? rate.cost->amount_text() : "?")));
  return join(rates, ", ");
}

std::string measure_text(const Offer& offer) {
  const auto measure = measure_of(offer);
  return measure ? cat(measure->amount.to_string(), ' ', kMeasureUnitNames[measure->unit]) : "";
}

}  // namespace

std::string offers_text(std::span<const Offer> offers, UtcTime time, const matching::Lexicon& lexicon) {
  Table table({{"Id", false, 24},
               {"Title", false, kListedTitleWidth},
               {"Price", true},
               {"Measure", true},
               {"Shipping", false, 24},
               {"Availability"},
               {"Stock", true},
               {"GTIN"},
               {"Notes"}});
  for (const Offer& offer : offers) {
    table.add({offer.id, offer.title,
               offer.price ? Money{offer.price_at(offer.min_order, time), offer.currency}.to_string() : "",
               measure_text(offer), shipping_of(offer), std::string(kAvailabilityNames[offer.availability]),
               offer.stock ? cat(*offer.stock) : "", offer.gtin,
               remarks_on(offer, {lexicon, offer.title, offer.brand, offer.mpn})});
  }
  return table.render();
}

}  // namespace pb::cli
