#include "services/lib/search/offer_json.h"

#include <cmath>

#include "common/domain/measure/contents.h"
#include "common/domain/ranking/shipping.h"
#include "common/infra/base/text.h"

namespace pb::search {
namespace {

using ranking::Entry;

// So many that any total can be checked by multiplying.
constexpr int kRateDigits = 14;

void write_description(json::Writer& out, std::string_view retailer, const Offer& offer, Condition condition,
                       std::int64_t pack_size, UtcTime observed_at) {
  out.key("retailer").text(retailer).key("id").text(offer.id).key("title").text(offer.title);
  out.text_if_any("brand", offer.brand).text_if_any("gtin", offer.gtin).text_if_any("mpn", offer.mpn);
  out.text_if_any("url", offer.url).text_if_any("image", offer.image).text_if_any("seller", offer.seller);
  out.text_if_any("category", offer.category);
  out.key("availability")
      .text(kAvailabilityNames[offer.availability])
      .key("condition")
      .text(kConditionNames[condition]);
  if (offer.stock) out.key("stock").number(*offer.stock);
  if (offer.min_order != 1) out.key("min_order").number(offer.min_order);
  if (offer.order_multiple != 1) out.key("order_multiple").number(offer.order_multiple);
  if (offer.max_order) out.key("max_order").number(*offer.max_order);
  out.key("observed_at").text(format_utc(observed_at)).key("pack_size").number(pack_size);
}

void write_money_if_any(json::Writer& out, std::string_view key, const std::optional<Decimal>& amount,
                        Currency currency) {
  if (amount && !amount->is_zero()) write_money(out, key, amount, currency);
}

void write_rate(json::Writer& out, const std::optional<Conversion>& conversion) {
  if (!conversion) {
    out.key("rate").null();
    return;
  }
  const double rate = conversion->to_per_euro.approximate() / conversion->from_per_euro.approximate();
  const int decimals = std::clamp(kRateDigits - static_cast<int>(std::ceil(std::log10(rate))), 0, 20);
  out.key("rate").begin_object().key("value").text(conversion->apply(Decimal(1), decimals).to_string()).key("date");
  (conversion->date ? out.text(format_utc(*conversion->date).substr(0, 10)) : out.null()).end_object();
}

template <typename Show>
void write_breaks(json::Writer& out, const Offer& offer, const Show& shown) {
  out.key("price_breaks").begin_array();
  for (const PriceBreak& step : offer.breaks) {
    out.begin_object().key("quantity").number(step.from_quantity);
    write_money(out, "price", shown(step.price), offer.currency);
    out.end_object();
  }
  out.end_array();
}

// The line's amounts, and the list prices on the same footing of tax.
void write_prices(json::Writer& out, const ranking::Line& line, const ranking::CostBasis& basis) {
  const Offer& offer = *line.offer;
  const auto shown = [&](const Decimal& listed) { return line.shown(listed, basis); };
  write_money(out, "price", line.price, offer.currency);
  if (const Decimal regular = shown(offer.price.value()); regular != line.price)
    write_money(out, "regular_price", regular, offer.currency);
  if (!offer.breaks.empty()) write_breaks(out, offer, shown);
  write_money_if_any(out, "order_fee", shown(offer.order_fee), offer.currency);
  if (line.tax_rule.percent) out.key("tax_percent").text(line.tax_rule.percent->to_string());
}

void write_cost(json::Writer& out, const ranking::Cost& cost, Currency currency) {
  write_money_if_any(out.key("order_quantity").number(cost.line.quantity), "discount", cost.line.discount, currency);
  write_money(out, "goods", cost.order.goods, currency);
  write_money(out, "tax", cost.order.tax, currency);
  write_money(out, "shipping", cost.order.shipping, currency);
  write_money(out, "subtotal", cost.order.subtotal(), currency);
  out.key("extra_for");
  cost.extra_for ? out.text(ranking::kExtraForNames[*cost.extra_for]) : out.null();
}

void write_totals(json::Writer& out, const Entry& entry, Currency currency) {
  write_rate(out, entry.conversion);
  write_money(out, "total", entry.total, currency);
  write_money(out, "unit_price", unit_price(entry, currency), currency);
  write_money_if_any(out, "measure_price", measure_price(entry, currency), currency);
  write_money_if_any(out, "assumed_shipping", entry.assumed_shipping, currency);
  write_money_if_any(out, "assumed_tax", entry.assumed_tax, currency);
}

void write_sale(json::Writer& out, const Sale& sale, Currency currency) {
  write_money(out.key("sale").begin_object(), "price", sale.price, currency);
  if (sale.from) out.key("from").text(format_utc(*sale.from));
  if (sale.until) out.key("until").text(format_utc(*sale.until));
  out.end_object();
}

void write_shipping_rates(json::Writer& out, const Offer& offer) {
  out.key("shipping_rates").begin_array();
  for (const ShippingRate& rate : offer.shipping) {
    out.begin_object().text_if_any("country", rate.country).flag_if_set("excluded", rate.excluded);
    write_money_if_any(out, "free_from", rate.free_from, offer.currency);
    if (rate.cost) write_money(out, "price", rate.cost->amount, rate.cost->currency);
    out.end_object();
  }
  // No terms or exchange rates are known here, so this is the cheapest rate in the offer's own currency.
  const Rates no_rates;
  const auto cheapest = ranking::shipping_of(offer, {}, Decimal(), {.rates = &no_rates});
  write_money(out.end_array(), "shipping", cheapest ? cheapest->cost : std::nullopt, offer.currency);
}

}  // namespace

void write_money(json::Writer& out, std::string_view key, const std::optional<Decimal>& amount, Currency currency) {
  if (!amount) {
    out.key(key).null();
    return;
  }
  out.key(key).begin_object().key("amount").text(Money{*amount, currency}.amount_text());
  out.key("currency").text(currency.code()).end_object();
}

void write_measure(json::Writer& out, const Measure* measure) {
  if (measure == nullptr) return;
  out.key("measure").begin_object().key("amount").text(measure->amount.to_string());
  out.key("unit").text(kMeasureUnitNames[measure->unit]).end_object();
}

std::string match_score(const matching::Match& match) {
  if (!match.score) return {};
  return Decimal(std::llround(1000 / (1 + std::exp(-*match.score)))).shifted(3).to_string();
}

std::vector<std::string_view> caveat_names(const Entry& entry) {
  std::vector<std::string_view> names;
  for (std::size_t caveat = 0; caveat < entry.caveats.size(); ++caveat) {
    if (entry.caveats[caveat]) names.push_back(kCaveatNames.all.at(caveat));
  }
  return names;
}

void write_entry(json::Writer& out, const Entry& entry, const ranking::Ranking& ranking) {
  write_entry_members(out.begin_object(), entry, ranking);
  out.end_object();
}

void write_entry_members(json::Writer& out, const Entry& entry, const ranking::Ranking& ranking) {
  const Offer& offer = *entry.offer;
  const matching::Judgement& judgement = *entry.judgement;
  write_description(out, entry.source->retailer, offer, judgement.condition, judgement.pack_size, entry.observed_at());
  out.key("age_s").number(std::max(ranking.basis.time - entry.observed_at(), 0s).count());
  out.flag_if_set("counts_packs", judgement.pack_is_asked_for && judgement.pack_size > 1);
  write_measure(out.key("product").text(cat('p', entry.product)), entry.measure);
  if (entry.cost) {
    write_prices(out, entry.cost->line, ranking.basis);
    write_cost(out, *entry.cost, offer.currency);
  } else if (const auto line = ranking::least_line(offer, entry.source->reply.terms, ranking.basis)) {
    write_prices(out, *line, ranking.basis);
  }
  if (entry.total) write_totals(out, entry, ranking.currency);
  if (entry.match.is_same_product()) {
    out.key("match").text(entry.match.verdict == matching::Verdict::kIdentifier ? "identifier" : "title");
  }
  if (entry.match.score) out.key("match_score").raw(match_score(entry.match));
  out.key("match_detail").text(entry.match.why).key("caveats").texts(caveat_names(entry));
  if (entry.reason) out.key("reason").text(ranking::kReasonNames[*entry.reason]);
}

void write_listing(json::Writer& out, std::string_view retailer, const Offer& offer, const matching::Title& title,
                   UtcTime observed_at) {
  write_description(out.begin_object(), retailer, offer, matching::condition_of(offer, title),
                    matching::pack_size_of(offer, title), observed_at);
  const auto measure = measure_of(offer);
  write_measure(out, measure ? &*measure : nullptr);
  write_money(out, "price", offer.price ? std::optional(offer.price_at(offer.min_order, utc_now())) : std::nullopt,
              offer.currency);
  write_money_if_any(out, "order_fee", offer.order_fee, offer.currency);
  if (offer.tax_included) out.key("tax_included").boolean(*offer.tax_included);
  if (offer.tax_percent) out.key("tax_percent").text(offer.tax_percent->to_string());
  if (offer.sale) {
    write_money(out, "regular_price", offer.price, offer.currency);
    write_sale(out, *offer.sale, offer.currency);
  }
  write_breaks(out, offer, std::identity{});
  write_shipping_rates(out, offer);
  out.key("caveats").begin_array();
  if (offer.from_price) out.text(kCaveatNames[Caveat::kFromPrice]);
  if (offer.identifier_ambiguous) out.text(kCaveatNames[Caveat::kIdentifierAmbiguous]);
  out.end_array().end_object();
}

}  // namespace pb::search
