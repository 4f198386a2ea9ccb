#include "services/lib/store/memory_json.h"

#include "common/infra/json/json.h"
#include "common/infra/json/writer.h"

namespace pb::store {
namespace {

using alerting::OfferMemory;
using alerting::SourceMemory;

void put(json::Writer& out, std::string_view key, const std::optional<Decimal>& amount) {
  if (amount) out.key(key).text(amount->to_string());
}

void put(json::Writer& out, std::string_view key, const std::optional<UtcTime>& time) {
  if (time) out.key(key).number(time->time_since_epoch().count());
}

std::optional<Decimal> amount_at(json::Value value) { return Decimal::parse(value.text()); }
int count_at(json::Value value) { return static_cast<int>(value.integer().value_or(0)); }
UtcTime time_at(json::Value value) { return UtcTime(Seconds(value.integer().value_or(0))); }

void write_offer(json::Writer& out, const OfferMemory& offer) {
  out.begin_object().key("id").text(offer.offer_id).key("state").text(alerting::kPointStateNames[offer.state]);
  put(out, "total", offer.total);
  if (!offer.assumed.is_zero()) put(out, "assumed", offer.assumed);
  put(out, "seen_at", offer.seen_at);
  put(out, "believed", offer.believed);
  put(out, "missing_since", offer.missing_since);
  if (offer.doubt) {
    put(out, "doubted_price", offer.doubt->price);
    put(out, "doubted_since", offer.doubt->since);
  }
  out.flag_if_set("below_rivals", offer.is_below_rivals).key("prices").begin_array();
  for (const Decimal& price : offer.prices) out.text(price.to_string());
  out.end_array().end_object();
}

OfferMemory read_offer(json::Value object) {
  OfferMemory offer{
      .offer_id = std::string(object["id"].text()),
      .state = alerting::kPointStateNames.find(object["state"].text()).value_or(alerting::PointState::kGone),
      .total = amount_at(object["total"]),
      .assumed = amount_at(object["assumed"]).value_or(Decimal()),
      .seen_at = time_at(object["seen_at"]),
      .believed = amount_at(object["believed"]),
      .is_below_rivals = object["below_rivals"].is_true()};
  for (const json::Value price : object["prices"]) offer.prices.push_back(amount_at(price).value_or(Decimal()));
  if (const auto price = amount_at(object["doubted_price"])) offer.doubt = {*price, time_at(object["doubted_since"])};
  if (object["missing_since"].present()) offer.missing_since = time_at(object["missing_since"]);
  return offer;
}

void write_source(json::Writer& out, const SourceMemory& source) {
  out.begin_object().key("source").text(source.source).key("retailer").text(source.retailer);
  out.key("failures").number(source.failures).key("deferrals").number(source.deferrals);
  out.flag_if_set("ever_read", source.was_ever_read);
  if (source.charted) out.key("charted").text(*source.charted);
  out.key("offers").begin_array();
  for (const OfferMemory& offer : source.offers) write_offer(out, offer);
  out.end_array().end_object();
}

SourceMemory read_source(json::Value object) {
  SourceMemory source{.source = std::string(object["source"].text()),
                      .retailer = std::string(object["retailer"].text()),
                      .failures = count_at(object["failures"]),
                      .deferrals = count_at(object["deferrals"]),
                      .was_ever_read = object["ever_read"].is_true()};
  if (object["charted"].present()) source.charted = object["charted"].text();
  for (const json::Value offer : object["offers"]) source.offers.push_back(read_offer(offer));
  return source;
}

}  // namespace

std::string write_memory(const alerting::Memory& memory) {
  json::Writer out;
  out.begin_object().key("retries").number(memory.retries).flag_if_set("all_sold_out", memory.all_sold_out);
  put(out, "comparable_since", memory.comparable_since);
  if (memory.best) {
    put(out, "best_total", memory.best->total);
    put(out, "best_price", memory.best->price);
  }
  if (const auto& trigger = memory.trigger) {
    out.key("trigger").begin_object().key("source").text(trigger->source).key("offer_id").text(trigger->offer_id);
    put(out, "total", trigger->total);
    out.end_object();
  }
  out.key("sources").begin_array();
  for (const SourceMemory& source : memory.sources) write_source(out, source);
  return out.end_array().end_object().take();
}

alerting::Memory read_memory(std::string_view text) {
  const auto document = json::parse(text);
  if (!document) return {};
  const json::Value object = document->root();
  alerting::Memory memory{.all_sold_out = object["all_sold_out"].is_true(),
                          .comparable_since = time_at(object["comparable_since"]),
                          .retries = count_at(object["retries"])};
  for (const json::Value source : object["sources"]) memory.sources.push_back(read_source(source));
  if (const auto total = amount_at(object["best_total"]))
    memory.best = {*total, amount_at(object["best_price"]).value_or(*total)};
  const json::Value trigger = object["trigger"];
  if (const auto total = amount_at(trigger["total"]))
    memory.trigger = {std::string(trigger["source"].text()), std::string(trigger["offer_id"].text()), *total};
  return memory;
}

}  // namespace pb::store
