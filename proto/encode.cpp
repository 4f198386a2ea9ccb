#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/json/writer.h"
#include "proto/codec.h"
#include "proto/filter_codec.h"

namespace pb::wire {
namespace {

class Encoder {
 public:
  Frames encode(const Message& message) {
    out_.begin_object().key("v").number(kVersion).key("type");
    std::visit([this](const auto& content) { write(content); }, message);
    return {out_.end_object().take(), std::move(body_)};
  }

 private:
  void write(const Subscribe& subscribe) { out_.text("watch").flag_if_set("quiet", subscribe.quiet); }
  void write(const Goodbye& /*goodbye*/) { out_.text("goodbye"); }

  void write(const Request& request) {
    out_.text("request").key("search_id").text(request.search_id).key("retailer").text(request.retailer);
    out_.key("budget_ms").number(request.budget.count());
    if (request.max_age) out_.key("max_age_s").number(request.max_age->count());
    out_.flag_if_set("background", request.background);
    write(request.query);
  }

  void write(const Cancel& cancel) {
    out_.text("cancel").key("search_id").text(cancel.search_id).key("retailer").text(cancel.retailer);
  }

  void write(const Welcome& welcome) {
    out_.text("welcome").text_if_any("broker", welcome.broker).flag_if_set("batches", welcome.reads_batches);
    if (welcome.retailers.empty()) return;
    out_.key("retailers").begin_array();
    for (const RetailerUsage& retailer : welcome.retailers) {
      out_.begin_object().key("name").text(retailer.name);
      write(retailer.usage);
      out_.end_object();
    }
    out_.end_array();
  }

  void write(const Reply& reply) {
    out_.text("reply").key("search_id").text(reply.search_id).key("retailer").text(reply.retailer);
    write(reply.outcome);
  }

  void write(const Job& job) {
    out_.text("job").key("job").number(job.job).key("retailer").text(job.retailer).key("search_id").text(job.search_id);
    write(job.query);
    out_.flag_if_set("needs_permit", job.needs_permit);
    write(job.usage);
    if (job.budget) out_.key("budget_ms").number(job.budget->count());
  }

  void write(const JobResult& result) {
    out_.text("result").key("job").number(result.job).key("retailer").text(result.retailer);
    write(result.outcome);
  }

  void write(const PermitRequest& request) {
    out_.text("permit_request").key("permit").number(request.permit).key("retailer").text(request.retailer);
    out_.key("budget_ms").number(request.budget.count());
  }

  void write(const Permit& permit) {
    out_.text("permit").key("permit").number(permit.permit).key("granted").boolean(permit.granted);
    out_.text_if_any("retailer", permit.retailer);
    write(permit.usage);
  }

  void write_millis(std::string_view key, std::optional<Millis> time) {
    if (time) out_.key(key).number(std::max(*time, 0ms).count());
  }

  void write(const FeedReport& feed) {
    out_.key("feed").begin_object().key("offers").number(feed.offers).key("rejected").number(feed.rejected);
    write_millis("loaded_age_ms", feed.loaded_age);
    write_millis("failure_age_ms", feed.failure_age);
    write_millis("retry_in_ms", feed.retry_in);
    out_.key("rejections").begin_array();
    for (const FeedReport::Rejections& group : feed.rejections) {
      // A heartbeat must fit into a frame, however many feeds reject rows.
      if (out_.size() > kFrameBytesMax / 4) break;
      out_.begin_object().key("reason").text(clip(group.reason, kDetailBytesMax)).key("count").number(group.count);
      out_.key("example").text(clip(group.example, kDetailBytesMax)).end_object();
    }
    out_.end_array().end_object();
  }

  void write(const Directory& directory) {
    out_.text("directory").key("instance").text(directory.instance).text_if_any("broker", directory.broker);
    out_.flag_if_set("leaving", directory.leaving).flag_if_set("batches", directory.reads_batches);
    out_.key("retailers").begin_array();
    for (const DirectoryEntry& entry : directory.retailers) {
      out_.begin_object().key("name").text(entry.name).key("workers").number(entry.workers);
      out_.key("queued").number(entry.queued).key("state").text(kRetailerStateNames[entry.state]);
      out_.text_if_any("last_error", clip(entry.last_error, kDetailBytesMax));
      out_.text_if_any("kind", entry.kind);
      out_.flag_if_set("failing", entry.failing).flag_if_set("withdrawn", entry.withdrawn);
      write_millis("last_ok_age_ms", entry.last_ok_age);
      write_millis("last_error_age_ms", entry.last_error_age);
      write_millis("retry_in_ms", entry.retry_in);
      if (entry.feed) write(*entry.feed);
      if (entry.currency) out_.key("currency").text(entry.currency->code());
      out_.end_object();
    }
    out_.end_array();
  }

  void write(const Hello& hello) {
    out_.text("hello").key("uptime_ms").number(hello.uptime.count()).key("retailers").begin_array();
    for (const Announcement& retailer : hello.retailers) {
      out_.begin_object().key("name").text(retailer.name).key("slots").number(retailer.slots);
      out_.key("digest").text(retailer.digest).key("job_is_call").boolean(retailer.job_is_call);
      out_.flag_if_set("stale", retailer.stale).text_if_any("problem", clip(retailer.problem, kDetailBytesMax));
      out_.text_if_any("kind", retailer.kind);
      if (retailer.currency) out_.key("currency").text(retailer.currency->code());
      out_.flag_if_set("standby", retailer.standby).flag_if_set("withdrawn", retailer.withdrawn);
      if (retailer.home != QuotaHome::kHere) out_.key("home").text(kQuotaHomeNames[retailer.home]);
      if (retailer.feed) write(*retailer.feed);
      write(retailer.policy);
      write(retailer.usage);
      out_.end_object();
    }
    out_.end_array();
  }

  // A heartbeat must fit into a frame, whatever the ledgers of all its retailers hold.
  void write(const Usage& usage) {
    if (usage.empty()) return;
    out_.key("usage").begin_array();
    for (const UsageEntry& entry : usage) {
      if (out_.size() > kFrameBytesMax / 2) break;
      out_.begin_object().key("origin").text(entry.origin).key("version").number(entry.version);
      out_.key("total_calls").number(entry.total_calls).key("lifetime_ms").number(entry.lifetime.count());
      out_.key("pause_ms").number(entry.pause.count()).key("recent").begin_array();
      for (const CallGroup& group : entry.recent) {
        out_.begin_object().key("age_ms").number(group.age.count()).key("calls").number(group.calls).end_object();
      }
      out_.end_array().end_object();
    }
    out_.end_array();
  }

  void write(const Policy& policy) {
    out_.key("timeout_ms").number(policy.timeout.count()).key("cache_s").number(policy.cache.count());
    out_.flag_if_set("wants_condition", policy.wants_condition).flag_if_set("wants_country", policy.wants_country);
    out_.key("merge_requests").boolean(policy.merge_requests);
    out_.key("pause_after_failures").number(policy.pause_after_failures).key("rate_limit").begin_array();
    for (const RateLimit& limit : policy.rate_limits) {
      out_.begin_object().key("calls").number(limit.calls).key("period_ms").number(limit.period.count()).end_object();
    }
    out_.end_array();
  }

  void write(const Query& query) {
    out_.key("query").begin_object().text_if_any("q", query.q).text_if_any("gtin", query.gtin);
    if (query.condition) out_.key("condition").text(kConditionNames[*query.condition]);
    out_.text_if_any("country", query.country).text_if_any("url", query.url);
    out_.text_if_any("mpn", query.mpn).text_if_any("brand", query.brand);
    if (query.filter != Filter{}) out_.key("filter").raw(encode_filter(query.filter));
    out_.end_object();
  }

  void write(const Outcome& outcome) {
    out_.key("status").text(kStatusNames[outcome.status]).text_if_any("detail", clip(outcome.detail, kDetailBytesMax));
    if (outcome.retry_after) out_.key("retry_after_ms").number(std::min(outcome.retry_after->count(), kDurationMsMax));
    if (outcome.age > 0ms) out_.key("age_ms").number(outcome.age.count());
    if (outcome.call_time > 0ms) out_.key("call_ms").number(outcome.call_time.count());
    out_.flag_if_set("shop_is_healthy", outcome.shop_is_healthy);
    body_ = outcome.body;
  }

  json::Writer out_;
  Body body_;
};

}  // namespace

Frames encode(const Message& message) { return Encoder().encode(message); }

}  // namespace pb::wire
