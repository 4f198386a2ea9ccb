#include "services/frontend/watch_json.h"

#include "services/lib/search/csv_row.h"
#include "services/lib/search/offer_json.h"

namespace pb::frontend {
namespace {

void write_time_or_null(json::Writer& out, std::string_view key, const std::optional<UtcTime>& time) {
  time ? out.key(key).text(format_utc(*time)) : out.key(key).null();
}

void write_unless_empty(json::Writer& out, std::string_view key, std::string_view text) {
  text.empty() ? out.key(key).null() : out.key(key).text(text);
}

void write_watch(json::Writer& out, const store::Watch& watch) {
  store::write_definition(out.begin_object().key("id").text(watch.id), watch.definition);
  write_unless_empty(out, "currency", watch.currency ? watch.currency->code() : "");
  out.key("best").raw(watch.best.empty() ? "null" : watch.best);
  write_unless_empty(out, "problem", watch.problem);
  write_time_or_null(out, "created_at", watch.created_at);
  write_time_or_null(out, "checked_at", watch.checked_at);
  write_time_or_null(out, "next_check_at", watch.next_check_at);
  out.end_object();
}

std::string_view page_of(const alerting::Point& point) {
  return point.source == point.retailer ? std::string_view() : point.source;
}

void write_delivery(json::Writer& out, const store::Delivery& delivery) {
  out.begin_object()
      .key("channel")
      .text(delivery.channel)
      .key("state")
      .text(store::kDeliveryStateNames[delivery.state]);
  out.key("attempts").number(delivery.attempts);
  write_time_or_null(out, "attempted_at", delivery.attempted_at);
  write_time_or_null(out, "next_attempt_at", delivery.next_attempt_at);
  write_unless_empty(out, "error", delivery.error);
  out.end_object();
}

}  // namespace

std::string watch_json(const store::Watch& watch) {
  json::Writer out;
  write_watch(out, watch);
  return out.take();
}

std::string watches_json(const std::vector<store::Watch>& watches) {
  json::Writer out;
  out.begin_object().key("watches").begin_array();
  for (const store::Watch& watch : watches) write_watch(out, watch);
  return out.end_array().end_object().take();
}

std::string history_json(const store::Watch& watch, const std::vector<store::StoredPoint>& points, bool has_more) {
  // A watch without a currency has no totals.
  const Currency currency = watch.currency.value_or(kUsDollar);
  json::Writer out;
  out.begin_object().key("points").begin_array();
  for (const store::StoredPoint& point : points) {
    out.begin_object().key("id").number(point.number).key("observed_at").text(format_utc(point.observed_at));
    out.key("retailer").text(point.retailer).text_if_any("url", page_of(point));
    write_unless_empty(out, "offer_id", point.offer_id);
    search::write_money(out.key("state").text(alerting::kPointStateNames[point.state]), "total", point.total, currency);
    if (!point.assumed.is_zero()) search::write_money(out, "assumed", point.assumed, currency);
    out.end_object();
  }
  out.end_array();
  if (has_more) out.key("next_after").number(points.back().number);
  return out.end_object().take();
}

std::string alerts_json(const std::vector<store::AlertRecord>& records, bool has_more) {
  json::Writer out;
  out.begin_object().key("alerts").begin_array();
  for (const auto& [alert, deliveries] : records) {
    out.begin_object().key("id").text(alert.id).key("type").text(alert.type).key("watch_id").text(alert.watch_id);
    out.key("created_at").text(format_utc(alert.created_at)).key("title").text(alert.title);
    out.key("message").text(alert.message).key("data").raw(alert.data).key("deliveries").begin_array();
    for (const store::Delivery& delivery : deliveries) write_delivery(out, delivery);
    out.end_array().end_object();
  }
  out.end_array();
  if (has_more) out.key("next_before").number(records.back().alert.number);
  return out.end_object().take();
}

std::string channels_json(const std::vector<config::Channel>& channels) {
  json::Writer out;
  out.begin_object().key("channels").begin_array();
  for (const config::Channel& channel : channels)
    out.begin_object()
        .key("name")
        .text(channel.name)
        .key("kind")
        .text(config::kChannelKindNames[channel.kind])
        .end_object();
  return out.end_array().end_object().take();
}

std::string history_csv_rows(const store::Watch& watch, const std::vector<store::StoredPoint>& points) {
  const Currency currency = watch.currency.value_or(kUsDollar);
  std::string rows;
  for (const store::StoredPoint& point : points) {
    rows += cat(point.number, ',', format_utc(point.observed_at), ',', search::csv_cell(point.retailer), ',',
                search::csv_cell(point.offer_id), ',', alerting::kPointStateNames[point.state], ',',
                point.total ? Money{*point.total, currency}.amount_text() : "", ',',
                point.assumed.is_zero() ? "" : Money{point.assumed, currency}.amount_text(), ',',
                point.total ? currency.code() : "", ',', search::csv_cell(page_of(point)), "\r\n");
  }
  return rows;
}

}  // namespace pb::frontend
