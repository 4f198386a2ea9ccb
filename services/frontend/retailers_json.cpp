#include "services/frontend/retailers_json.h"

#include "common/infra/json/writer.h"

namespace pb::frontend {
namespace {

void write_time_after(json::Writer& out, std::string_view key, UtcTime now, std::optional<Millis> offset) {
  if (offset) out.key(key).text(format_utc(now + std::chrono::round<Seconds>(*offset)));
}

void write_time_before(json::Writer& out, std::string_view key, UtcTime now, std::optional<Millis> age) {
  if (age) write_time_after(out, key, now, -*age);
}

// A pause and a missing worker say more than that calls fail.
std::string_view state_name(const wire::DirectoryEntry& entry) {
  const bool is_served = entry.state == wire::RetailerState::kReady || entry.state == wire::RetailerState::kStale;
  return entry.failing && is_served ? "failing" : wire::kRetailerStateNames[entry.state];
}

void write_feed_report(json::Writer& out, const wire::FeedReport& feed, UtcTime now) {
  out.key("offers").number(feed.offers).key("rejected").number(feed.rejected);
  write_time_before(out, "loaded_at", now, feed.loaded_age);
  out.key("rejections").begin_array();
  for (const wire::FeedReport::Rejections& group : feed.rejections) {
    out.begin_object().key("reason").text(group.reason).key("count").number(group.count);
    out.key("example").text(group.example).end_object();
  }
  out.end_array();
}

// The names are those of the settings, and what is not set is left out.
void write_terms(json::Writer& out, const Terms& terms) {
  const auto write_percent = [&](std::string_view key, const std::optional<Decimal>& percent) {
    if (percent) out.key(key).text(percent->to_string());
  };
  const auto write_amount = [&](std::string_view key, const std::optional<Decimal>& amount) {
    if (amount) out.key(key).text(amount->to_string(terms.currency ? terms.currency->digits() : 2));
  };
  out.key("terms").begin_object();
  if (terms.currency) out.key("currency").text(terms.currency->code());
  out.key("prices_are").text(terms.prices_are_net || terms.add_tax_percent ? "net" : "gross");
  out.key("terms_are").text(terms.terms_are_net ? "net" : "gross");
  if (!terms.discount_percent.is_zero()) write_percent("discount_percent", terms.discount_percent);
  write_percent("add_tax_percent", terms.add_tax_percent);
  write_percent("included_tax_percent", terms.included_tax_percent);
  write_amount("shipping", terms.shipping);
  if (!terms.shipping_by_country.empty()) {
    out.key("shipping_by_country").begin_object();
    for (const auto& [country, rate] : terms.shipping_by_country) write_amount(country, rate);
    out.end_object();
  }
  write_amount("free_shipping_from", terms.free_shipping_from);
  write_amount("min_order_value", terms.min_order_value);
  if (!terms.ships_to.empty()) out.key("ships_to").texts(terms.ships_to);
  out.end_object();
}

void write_configuration(json::Writer& out, const config::Live& live) {
  const config::Snapshot settings = live.current();
  const config::Live::Status status = live.status();
  out.key("configuration").begin_object().key("file").text(settings->file_name);
  out.key("loaded_at").text(format_utc(status.loaded_at));
  if (!status.refusal.empty())
    out.key("error").text(status.refusal).key("error_at").text(format_utc(status.refused_at));
  out.key("needs_restart").texts(settings->needs_restart);
  out.end_object();
}

}  // namespace

http::Response answer_rejected(const search::RetailerDirectory& directory, std::string_view name) {
  const search::RetailerDirectory::Retailer* retailer = directory.find(name);
  if (retailer == nullptr) return http::problem(404, "there is no such retailer; see /v1/retailers");
  const std::optional<wire::FeedReport>& feed = retailer->entry.feed;
  if (!feed && !retailer->home) return http::problem(503, "no worker reports on this retailer");
  if (!feed) return http::problem(404, "this retailer is searched live, so each result says what it rejected");
  json::Writer out;
  out.begin_object().key("name").text(name);
  write_feed_report(out, *feed, utc_now());
  return {.body = out.end_object().take()};
}

std::string retailers_json(const search::RetailerDirectory& directory, const config::Live* settings) {
  const UtcTime now = utc_now();
  json::Writer out;
  out.begin_object().key("brokers_up").number(static_cast<std::int64_t>(directory.brokers_up()));
  if (settings != nullptr) write_configuration(out, *settings);
  out.key("starting").texts(directory.starting());
  out.key("disabled").texts(directory.disabled());
  out.key("retailers").begin_array();
  for (const auto& [name, retailer] : directory.retailers()) {
    const wire::DirectoryEntry& entry = retailer.entry;
    out.begin_object().key("name").text(name).text_if_any("label", entry.label);
    out.key("workers").number(entry.workers).key("queued").number(entry.queued);
    out.key("state").text(state_name(entry)).text_if_any("last_error", entry.last_error);
    if (const auto since = retailer.state_age.since())
      write_time_before(out, "since", now, to_millis(Clock::now() - *since));
    write_time_before(out, "last_ok_at", now, entry.last_ok_age);
    write_time_before(out, "last_error_at", now, entry.last_error_age);
    write_time_after(out, "retry_at", now, entry.retry_in);
    out.text_if_any("kind", entry.kind);
    if (entry.currency) out.key("currency").text(entry.currency->code());
    if (retailer.description) {
      out.text_if_any("file", retailer.description->file);
      write_terms(out, retailer.description->terms);
    }
    if (entry.feed) write_feed_report(out, *entry.feed, now);
    out.end_object();
  }
  return out.end_array().end_object().take();
}

}  // namespace pb::frontend
