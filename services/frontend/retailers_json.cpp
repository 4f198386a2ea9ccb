#include "common/infra/json/writer.h"
#include "services/frontend/result_writer.h"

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

}  // namespace

std::string retailers_json(const search::RetailerDirectory& directory) {
  const UtcTime now = utc_now();
  json::Writer out;
  out.begin_object().key("brokers_up").number(static_cast<std::int64_t>(directory.brokers_up()));
  out.key("retailers").begin_array();
  for (const auto& [name, retailer] : directory.retailers()) {
    const wire::DirectoryEntry& entry = retailer.entry;
    out.begin_object().key("name").text(name).text_if_any("label", entry.label);
    out.key("workers").number(entry.workers).key("queued").number(entry.queued);
    out.key("state").text(state_name(entry)).text_if_any("last_error", entry.last_error);
    write_time_before(out, "last_ok_at", now, entry.last_ok_age);
    write_time_before(out, "last_error_at", now, entry.last_error_age);
    write_time_after(out, "retry_at", now, entry.retry_in);
    out.text_if_any("kind", entry.kind);
    if (entry.currency) out.key("currency").text(entry.currency->code());
    if (entry.feed) write_feed_report(out, *entry.feed, now);
    out.end_object();
  }
  return out.end_array().end_object().take();
}

}  // namespace pb::frontend
