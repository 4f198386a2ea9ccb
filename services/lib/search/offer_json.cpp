#include "services/lib/search/offer_json.h"

#include "common/infra/base/text.h"

namespace pb::search {
namespace {

constexpr int kRateDecimals = 10;

void write_money(json::Writer& out, std::string_view key, const std::optional<Decimal>& amount, Currency currency) {
  if (!amount) {
    out.key(key).null();
    return;
  }
  out.key(key).begin_object().key("amount").text(Money{*amount, currency}.amount_text());
  out.key("currency").text(currency.code()).end_object();
}

void write_description(json::Writer& out, std::string_view retailer, const Offer& offer, Condition condition,
                       std::int64_t pack_size, UtcTime observed_at) {
  out.key("retailer").text(retailer).key("id").text(offer.id).key("title").text(offer.title);
  out.text_if_any("brand", offer.brand).text_if_any("gtin", offer.gtin).text_if_any("mpn", offer.mpn);
  out.text_if_any("url", offer.url).text_if_any("image", offer.image).text_if_any("seller", offer.seller);
  out.key("availability")
      .text(kAvailabilityNames[offer.availability])
      .key("condition")
      .text(kConditionNames[condition]);
  if (offer.stock) out.key("stock").number(*offer.stock);
  if (offer.min_order != 1) out.key("min_order").number(offer.min_order);
  if (offer.order_multiple != 1) out.key("order_multiple").number(offer.order_multiple);
  if (!offer.order_fee.is_zero()) write_money(out, "order_fee", offer.order_fee, offer.currency);
  out.key("observed_at").text(format_utc(observed_at)).key("pack_size").number(pack_size);
}

void write_caveats(json::Writer& out, const std::vector<Caveat>& caveats) {
  out.key("caveats").begin_array();
  for (const Caveat caveat : caveats) out.text(kCaveatNames[caveat]);
  out.end_array();
}

void write_rate(json::Writer& out, const std::optional<Conversion>& conversion) {
  if (!conversion) {
    out.key("rate").null();
    return;
  }
  out.key("rate")
      .begin_object()
      .key("value")
      .text(conversion->apply(Decimal(1), kRateDecimals).to_string())
      .key("date");
  (conversion->date ? out.text(format_utc(*conversion->date).substr(0, 10)) : out.null()).end_object();
}

void write_stated_costs(json::Writer& out, const Offer& offer) {
  if (offer.sale) {
    write_money(out, "regular_price", offer.price, offer.currency);
    write_money(out.key("sale").begin_object(), "price", offer.sale->price, offer.currency);
    if (offer.sale->from) out.key("from").text(format_utc(*offer.sale->from));
    if (offer.sale->until) out.key("until").text(format_utc(*offer.sale->until));
    out.end_object();
  }
  out.key("price_breaks").begin_array();
  for (const PriceBreak& step : offer.breaks) {
    write_money(out.begin_object().key("quantity").number(step.from_quantity), "price", step.price, offer.currency);
    out.end_object();
  }
  std::optional<Money> cheapest;
  out.end_array().key("shipping_rates").begin_array();
  for (const ShippingRate& rate : offer.shipping) {
    out.begin_object().text_if_any("country", rate.country);
    if (rate.cost) write_money(out, "price", rate.cost->amount, rate.cost->currency);
    if (rate.cost && (!cheapest || rate.cost->amount < cheapest->amount)) cheapest = rate.cost;
    out.end_object();
  }
  write_money(out.end_array(), "shipping", cheapest ? std::optional(cheapest->amount) : std::nullopt,
              cheapest.value_or(Money{}).currency);
}

}  // namespace

Money unit_price(const Entry& entry, Currency currency) {
  const Appraisal& appraisal = *entry.appraisal;
  const Decimal units = Decimal(appraisal.cost.value().order_quantity) * Decimal(appraisal.pack_size);
  return {entry.total.value().divided_by(units, currency.digits() + 4), currency};
}

void write_entry(json::Writer& out, const Entry& entry, Currency currency, UtcTime time) {
  const Appraisal& appraisal = *entry.appraisal;
  const Offer& offer = appraisal.offer;
  write_description(out.begin_object(), appraisal.retailer, offer, appraisal.condition, appraisal.pack_size,
                    appraisal.observed_at);
  out.key("product").text(cat('p', entry.product));
  if (const auto& cost = appraisal.cost) {
    write_money(out, "price", cost->price, offer.currency);
    write_money(out.key("order_quantity").number(cost->order_quantity), "goods", cost->goods, offer.currency);
    write_money(out, "tax", cost->tax, offer.currency);
    write_money(out, "shipping", cost->shipping, offer.currency);
  } else if (offer.price) {
    write_money(out, "price", offer.price_at(offer.min_order, time), offer.currency);
  }
  if (entry.total) {
    write_rate(out, entry.conversion);
    write_money(out, "total", entry.total, currency);
    write_money(out, "unit_price", unit_price(entry, currency).amount, currency);
  }
  if (entry.match.is_same_product()) {
    out.key("match").text(entry.match.verdict == matching::Verdict::kIdentifier ? "identifier" : "title");
  }
  write_caveats(out.key("match_detail").text(entry.match.why), entry.caveats());
  if (entry.reason) out.key("reason").text(ranking::kReasonNames[*entry.reason]);
  out.end_object();
}

void write_listing(json::Writer& out, std::string_view retailer, const Offer& offer, const matching::Title& title,
                   UtcTime observed_at) {
  write_description(out.begin_object(), retailer, offer, matching::condition_of(offer, title),
                    offer.pack_size.value_or(title.pack.value_or(1)), observed_at);
  write_money(out, "price", offer.price ? std::optional(offer.price_at(offer.min_order, observed_at)) : std::nullopt,
              offer.currency);
  write_stated_costs(out, offer);
  std::vector<Caveat> caveats;
  if (offer.from_price) caveats.push_back(Caveat::kFromPrice);
  if (offer.identifier_ambiguous) caveats.push_back(Caveat::kIdentifierAmbiguous);
  write_caveats(out, caveats);
  out.end_object();
}

}  // namespace pb::search
