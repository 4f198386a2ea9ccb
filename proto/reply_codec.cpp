#include "proto/reply_codec.h"

#include "common/domain/offer/derived_ids.h"
#include "common/domain/offer/gtin.h"
#include "common/infra/base/hash.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/json/writer.h"
#include "proto/field_reader.h"
#include "proto/offer_ids.h"

namespace pb::wire {
namespace {

using json::Value;

// More than the largest offer, so that the last one written still fits.
constexpr std::size_t kFrameReserveBytes = 128 * kKiB;

void write_amount(json::Writer& out, std::string_view key, const std::optional<Decimal>& amount) {
  if (amount) out.key(key).text(amount->to_string());
}

void write_time(json::Writer& out, std::string_view key, const std::optional<UtcTime>& time) {
  if (time) out.key(key).text(format_utc(*time));
}

void write_prices(json::Writer& out, const Offer& offer) {
  write_amount(out.key("currency").text(offer.currency.code()), "price", offer.price);
  if (!offer.order_fee.is_zero()) write_amount(out, "order_fee", offer.order_fee);
  if (offer.sale) {
    write_amount(out.key("sale").begin_object(), "price", offer.sale->price);
    write_time(out, "from", offer.sale->from);
    write_time(out, "until", offer.sale->until);
    out.end_object();
  }
  if (!offer.breaks.empty()) {
    out.key("breaks").begin_array();
    for (const PriceBreak& step : offer.breaks) {
      out.begin_object()
          .key("quantity")
          .number(step.from_quantity)
          .key("price")
          .text(step.price.to_string())
          .end_object();
    }
    out.end_array();
  }
  if (!offer.shipping.empty()) {
    out.key("shipping").begin_array();
    for (const ShippingRate& rate : offer.shipping) {
      out.begin_object().text_if_any("country", rate.country);
      if (rate.cost) out.key("price").text(rate.cost->amount.to_string());
      if (rate.cost && rate.cost->currency != offer.currency) out.key("currency").text(rate.cost->currency.code());
      write_amount(out, "free_from", rate.free_from);
      out.flag_if_set("excluded", rate.excluded).end_object();
    }
    out.end_array();
  }
}

void write_finding(json::Writer& out, const Finding& finding) {
  out.key("finding").begin_object().key("ground").text(finding.ground);
  if (finding.log_odds_milli) out.key("log_odds_milli").number(*finding.log_odds_milli);
  out.flag_if_set("corrected_spelling", finding.corrected_spelling).end_object();
}

void write_offer(json::Writer& out, const Offer& offer) {
  out.begin_object().text_if_any("id", offer.id).key("title").text(offer.title).text_if_any("brand", offer.brand);
  out.text_if_any("gtin", offer.gtin).text_if_any("mpn", offer.mpn).text_if_any("url", offer.url);
  out.text_if_any("image", offer.image).text_if_any("seller", offer.seller);
  write_prices(out, offer);
  if (offer.availability != Availability::kUnknown)
    out.key("availability").text(kAvailabilityNames[offer.availability]);
  if (offer.stock) out.key("stock").number(*offer.stock);
  if (offer.condition) out.key("condition").text(kConditionNames[*offer.condition]);
  if (offer.pack_size) out.key("pack_size").number(*offer.pack_size);
  if (offer.min_order != 1) out.key("min_order").number(offer.min_order);
  if (offer.order_multiple != 1) out.key("order_multiple").number(offer.order_multiple);
  out.flag_if_set("from_price", offer.from_price).flag_if_set("identifier_ambiguous", offer.identifier_ambiguous);
  out.flag_if_set("price_guessed", offer.price_guessed).flag_if_set("collection_only", offer.collection_only);
  out.flag_if_set("shipping_unreadable", offer.shipping_unreadable);
  write_time(out, "expires_at", offer.expires_at);
  write_time(out, "stale_since", offer.stale_since);
  if (offer.finding) write_finding(out, *offer.finding);
  out.text_if_any("category", offer.category).text_if_any("contents", offer.contents);
  if (offer.tax_included) out.key("tax_included").boolean(*offer.tax_included);
  write_amount(out, "tax_percent", offer.tax_percent);
  if (offer.max_order) out.key("max_order").number(*offer.max_order);
  out.end_object();
}

void write_terms(json::Writer& out, const Terms& terms) {
  out.key("terms").begin_object();
  if (terms.currency) out.key("currency").text(terms.currency->code());
  if (!terms.discount_percent.is_zero()) write_amount(out, "discount_percent", terms.discount_percent);
  write_amount(out, "add_tax_percent", terms.add_tax_percent);
  write_amount(out, "shipping", terms.shipping);
  write_amount(out, "free_shipping_from", terms.free_shipping_from);
  write_amount(out, "min_order_value", terms.min_order_value);
  if (!terms.ships_to.empty()) out.key("ships_to").texts(terms.ships_to);
  if (!terms.shipping_by_country.empty()) {
    out.key("shipping_by_country").begin_array();
    for (const auto& [country, price] : terms.shipping_by_country) {
      out.begin_object().key("country").text(country).key("price").text(price.to_string()).end_object();
    }
    out.end_array();
  }
  write_amount(out, "included_tax_percent", terms.included_tax_percent);
  out.flag_if_set("prices_are_net", terms.prices_are_net).flag_if_set("terms_are_net", terms.terms_are_net);
  out.end_object();
}

Decimal read_price(Value value) {
  const Decimal price = read_amount(value);
  if (price.is_zero()) reject(value, "above zero");
  return price;
}

std::int64_t read_quantity(Value value) { return read_integer(value, 1, kQuantityMax); }

// A link of any other scheme could run as script in a client's page.
std::string_view read_link(Value value) {
  const std::string_view link = read_text(value, kUrlBytesMax);
  return link.starts_with("https://") || link.starts_with("http://") ? link : std::string_view{};
}

Sale read_sale(Value source) {
  return {read_price(required(source, "price")), if_present(source["from"], read_time),
          if_present(source["until"], read_time)};
}

std::vector<PriceBreak> read_breaks(Value list) {
  std::vector<PriceBreak> breaks;
  for (const Value step : read_list(list, kBreaksMax)) {
    breaks.push_back({read_quantity(required(step, "quantity")), read_price(required(step, "price"))});
  }
  std::ranges::sort(breaks, {}, &PriceBreak::from_quantity);
  return breaks;
}

std::vector<ShippingRate> read_shipping(Value list, Currency currency) {
  std::vector<ShippingRate> rates;
  for (const Value source : read_list(list, kShippingRatesMax)) {
    ShippingRate& rate = rates.emplace_back();
    rate.country = to_upper(read_text(source["country"], 2));
    rate.free_from = if_present(source["free_from"], read_amount);
    rate.excluded = read_flag(source["excluded"]);
    if (!source["price"].present()) continue;
    rate.cost = {read_amount(source["price"]), if_present(source["currency"], read_currency).value_or(currency)};
  }
  return rates;
}

Finding read_finding(Value source) {
  constexpr std::int64_t kLogOddsMilliMax = 1'000'000;
  const auto read_log_odds = [](Value value) { return read_integer(value, -kLogOddsMilliMax, kLogOddsMilliMax); };
  return {std::string(read_text(required(source, "ground"), kNameBytesMax)),
          if_present(source["log_odds_milli"], read_log_odds), read_flag(source["corrected_spelling"])};
}

void read_member(Value value, Offer& offer) {
  const std::string_view key = value.key();
  if (key == "id")
    offer.id = read_text(value, kNameBytesMax);
  else if (key == "title")
    offer.title = read_text(value, kTitleBytesMax);
  else if (key == "price")
    offer.price = read_price(value);
  else if (key == "url")
    offer.url = read_link(value);
  else if (key == "availability")
    offer.availability = read_choice(value, kAvailabilityNames);
  else if (key == "brand")
    offer.brand = read_text(value, kNameBytesMax);
  else if (key == "gtin")
    offer.gtin = parse_gtin(value.text()).value_or("");
  else if (key == "mpn")
    offer.mpn = read_text(value, kNameBytesMax);
  else if (key == "image")
    offer.image = read_link(value);
  else if (key == "seller")
    offer.seller = read_text(value, kNameBytesMax);
  else if (key == "sale")
    offer.sale = read_sale(value);
  else if (key == "breaks")
    offer.breaks = read_breaks(value);
  else if (key == "order_fee")
    offer.order_fee = read_amount(value);
  else if (key == "shipping")
    offer.shipping = read_shipping(value, offer.currency);
  else if (key == "stock")
    offer.stock = read_integer(value, 0, std::numeric_limits<std::int64_t>::max());
  else if (key == "condition")
    offer.condition = read_choice(value, kConditionNames);
  else if (key == "pack_size")
    offer.pack_size = read_quantity(value);
  else if (key == "min_order")
    offer.min_order = read_quantity(value);
  else if (key == "order_multiple")
    offer.order_multiple = read_quantity(value);
  else if (key == "from_price")
    offer.from_price = read_flag(value);
  else if (key == "identifier_ambiguous")
    offer.identifier_ambiguous = read_flag(value);
  else if (key == "price_guessed")
    offer.price_guessed = read_flag(value);
  else if (key == "shipping_unreadable")
    offer.shipping_unreadable = read_flag(value);
  else if (key == "collection_only")
    offer.collection_only = read_flag(value);
  else if (key == "expires_at")
    offer.expires_at = read_time(value);
  else if (key == "stale_since")
    offer.stale_since = read_time(value);
  else if (key == "finding")
    offer.finding = read_finding(value);
  else if (key == "category")
    offer.category = read_text(value, kNameBytesMax);
  else if (key == "contents")
    offer.contents = read_text(value, kNameBytesMax);
  else if (key == "tax_included")
    offer.tax_included = read_flag(value);
  else if (key == "tax_percent")
    offer.tax_percent = read_amount(value);
  else if (key == "max_order")
    offer.max_order = read_quantity(value);
}

void read_offer(Value source, Offer& offer) {
  offer.currency = read_currency(required(source, "currency"));
  for (const Value member : source) {
    if (member.present()) read_member(member, offer);
  }
  if (offer.title.empty()) throw Malformed("`title` is missing");
  if (!offer.price && offer.availability != Availability::kOutOfStock) throw Malformed("`price` is missing");
}

void read_terms(Value source, Terms& terms) {
  terms.currency = if_present(source["currency"], read_currency);
  terms.discount_percent = if_present(source["discount_percent"], read_amount).value_or(Decimal());
  if (terms.discount_percent >= Decimal(100)) reject(source["discount_percent"], "below 100");
  terms.add_tax_percent = if_present(source["add_tax_percent"], read_amount);
  terms.shipping = if_present(source["shipping"], read_amount);
  terms.free_shipping_from = if_present(source["free_shipping_from"], read_amount);
  terms.min_order_value = if_present(source["min_order_value"], read_amount);
  for (const Value country : read_list(source["ships_to"], kShippingRatesMax)) {
    terms.ships_to.push_back(to_upper(read_text(country, 2)));
  }
  for (const Value rate : read_list(source["shipping_by_country"], kShippingRatesMax)) {
    terms.shipping_by_country.emplace_back(to_upper(read_text(required(rate, "country"), 2)),
                                           read_amount(required(rate, "price")));
  }
  terms.included_tax_percent = if_present(source["included_tax_percent"], read_amount);
  terms.prices_are_net = read_flag(source["prices_are_net"]);
  terms.terms_are_net = read_flag(source["terms_are_net"]);
}

// A worker written elsewhere may leave ids out.
void derive_missing_ids(std::vector<Offer>& offers) {
  DerivedIds ids('-');
  for (Offer& offer : offers) {
    if (offer.id.empty()) ids.assign(offer, stable_hash(cat(offer.title, '\n', offer.url, '\n', offer.seller)));
  }
  correct_ids(ids.corrections(), offers);
}

template <typename T, typename Read>
Result<T> decode_with(std::string_view text, const Read& read) {
  const auto document = json::parse(text);
  if (!document) return document.error();
  try {
    T value;
    read(document->root(), value);
    return value;
  } catch (const Malformed& malformed) {
    return Error{malformed.what()};
  }
}

}  // namespace

std::string encode_reply(const RetailerReply& reply) {
  json::Writer out(256 * (reply.offers.size() + 1));
  out.begin_object().key("offers").begin_array();
  std::size_t written = 0;
  for (const Offer& offer : reply.offers) {
    if (written == kOffersPerReplyMax || out.size() + kFrameReserveBytes > kFrameBytesMax) break;
    write_offer(out, offer);
    ++written;
  }
  write_time(out.end_array(), "observed_at", reply.observed_at);
  write_terms(out, reply.terms);
  out.flag_if_set("truncated", reply.truncated || written < reply.offers.size()).flag_if_set("stale", reply.stale);
  write_time(out, "failing_since", reply.failing_since);
  out.flag_if_set("partial", reply.partial).flag_if_set("too_old", reply.too_old);
  return out.flag_if_set("found_by_gtin", reply.found_by_gtin).end_object().take();
}

Result<RetailerReply> decode_reply(std::string_view body, UtcTime now) {
  return decode_with<RetailerReply>(body, [&](Value source, RetailerReply& reply) {
    const Value offers = read_list(required(source, "offers"), kOffersPerReplyMax);
    reply.offers.reserve(offers.size());
    for (const Value offer : offers) read_offer(offer, reply.offers.emplace_back());
    derive_missing_ids(reply.offers);
    number_repeated_ids(reply.offers);
    read_terms(source["terms"], reply.terms);
    reply.observed_at = if_present(source["observed_at"], read_time).value_or(now);
    reply.truncated = read_flag(source["truncated"]);
    reply.stale = read_flag(source["stale"]);
    reply.failing_since = if_present(source["failing_since"], read_time);
    reply.partial = read_flag(source["partial"]);
    reply.too_old = read_flag(source["too_old"]);
    reply.found_by_gtin = read_flag(source["found_by_gtin"]);
  });
}

std::string encode_offer(const Offer& offer) {
  json::Writer out(512);
  write_offer(out, offer);
  return out.take();
}

Result<Offer> decode_offer(std::string_view text) { return decode_with<Offer>(text, read_offer); }

}  // namespace pb::wire
