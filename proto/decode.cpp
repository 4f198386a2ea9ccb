#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "proto/codec.h"
#include "proto/field_reader.h"
#include "proto/filter_codec.h"

namespace pb::wire {
namespace {

using json::Value;

// The largest whole number that every JSON reader holds exactly.
constexpr std::int64_t kNumberMax = (std::int64_t{1} << 53) - 1;

std::string read_name(Value object, std::string_view key) {
  const Value value = required(object, key);
  if (!is_plain_name(read_text(value, kPlainNameBytesMax))) reject(value, "made of letters, digits, '-', '_' and '.'");
  return std::string(value.text());
}

std::int64_t read_number(Value object, std::string_view key) {
  return read_integer(required(object, key), 0, kNumberMax);
}

Seconds read_seconds(Value value) { return Seconds(read_integer(value, 0, kDurationMsMax / 1000)); }

std::string read_detail(Value value) { return tidy(clip(read_text(value, kFrameBytesMax), kDetailBytesMax)); }

Query read_query(Value header) {
  const Value source = required(header, "query");
  const auto text = [&](std::string_view key) { return std::string(read_text(source[key], kQueryBytesMax)); };
  Query query{.q = text("q"), .gtin = text("gtin"), .mpn = text("mpn"), .brand = text("brand")};
  if (source["condition"].present()) query.condition = read_choice(source["condition"], kConditionNames);
  query.url = read_text(source["url"], kUrlBytesMax);
  query.country = read_text(source["country"], 2);
  query.filter = read_filter(source["filter"]);
  if (query.text().empty()) reject(source, "an object with `q`, `gtin`, `mpn` or `url`");
  return query;
}

Outcome read_outcome(Value header, const Body& body) {
  Outcome outcome{.status = read_choice(required(header, "status"), kStatusNames),
                  .detail = read_detail(header["detail"]),
                  .retry_after = if_present(header["retry_after_ms"], read_millis),
                  .age = if_present(header["age_ms"], read_millis).value_or(0ms),
                  .call_time = if_present(header["call_ms"], read_millis).value_or(0ms),
                  .shop_is_healthy = read_flag(header["shop_is_healthy"])};
  if (outcome.status == Status::kPending) reject(header["status"], "final");
  if (outcome.status == Status::kOk) {
    if (!body) throw Malformed("the body frame is missing");
    outcome.body = body;
  }
  return outcome;
}

Policy read_policy(Value source) {
  Policy policy;
  policy.timeout = if_present(source["timeout_ms"], read_millis).value_or(policy.timeout);
  policy.cache = if_present(source["cache_s"], read_seconds).value_or(policy.cache);
  policy.merge_requests = read_flag(source["merge_requests"], policy.merge_requests);
  policy.wants_condition = read_flag(source["wants_condition"]);
  policy.wants_country = read_flag(source["wants_country"]);
  if (source["pause_after_failures"].present())
    policy.pause_after_failures = read_number(source, "pause_after_failures");
  for (const Value limit : read_list(source["rate_limit"], 16)) {
    policy.rate_limits.push_back({read_integer(required(limit, "calls"), 1, 10'000'000),
                                  Millis(read_integer(required(limit, "period_ms"), 1, kDurationMsMax))});
  }
  return policy;
}

// A span of time that may be longer than any setting, yet is safe to add to a clock's time.
Millis read_long_millis(Value value) { return Millis(read_integer(value, 0, 1000 * kDurationMsMax)); }

Usage read_usage(Value list) {
  Usage usage;
  for (const Value source : read_list(list, kFrameBytesMax)) {
    UsageEntry& entry = usage.emplace_back();
    entry.origin = read_name(source, "origin");
    entry.version = read_number(source, "version");
    entry.total_calls = read_number(source, "total_calls");
    entry.pause = read_millis(required(source, "pause_ms"));
    entry.lifetime = read_long_millis(required(source, "lifetime_ms"));
    for (const Value group : read_list(source["recent"], kFrameBytesMax)) {
      entry.recent.push_back({read_long_millis(required(group, "age_ms")), read_number(group, "calls")});
    }
  }
  return usage;
}

Welcome read_welcome(Value header) {
  Welcome welcome{.broker = std::string(read_text(header["broker"], kNameBytesMax))};
  welcome.reads_batches = read_flag(header["batches"]);
  for (const Value source : read_list(header["retailers"], kRetailersMax)) {
    RetailerUsage& retailer = welcome.retailers.emplace_back();
    retailer.name = read_name(source, "name");
    retailer.usage = read_usage(source["usage"]);
  }
  return welcome;
}

Permit read_permit(Value header) {
  Permit permit{read_number(header, "permit"), read_flag(required(header, "granted"))};
  if (header["retailer"].present()) permit.retailer = read_name(header, "retailer");
  permit.usage = read_usage(header["usage"]);
  return permit;
}

std::optional<Millis> read_age(Value object, std::string_view key) {
  constexpr std::int64_t kCenturyMs = 3'155'760'000'000;
  return object[key].present() ? std::optional(Millis(read_integer(object[key], 0, kCenturyMs))) : std::nullopt;
}

FeedReport read_feed_report(Value source) {
  FeedReport feed{.offers = read_number(source, "offers"),
                  .rejected = read_number(source, "rejected"),
                  .loaded_age = read_age(source, "loaded_age_ms"),
                  .failure_age = read_age(source, "failure_age_ms"),
                  .retry_in = read_age(source, "retry_in_ms")};
  for (const Value group : read_list(source["rejections"], kRejectionReasonsSentMax)) {
    FeedReport::Rejections& rejections = feed.rejections.emplace_back();
    rejections.reason = read_detail(group["reason"]);
    rejections.count = read_number(group, "count");
    rejections.example = read_detail(group["example"]);
  }
  return feed;
}

Hello read_hello(Value header) {
  Hello hello{.uptime = if_present(header["uptime_ms"], read_long_millis).value_or(0ms)};
  for (const Value source : read_list(required(header, "retailers"), kRetailersMax)) {
    hello.retailers.push_back({.name = read_name(source, "name"),
                               .slots = read_integer(required(source, "slots"), 0, 1'000'000),
                               .digest = std::string(read_text(source["digest"], kNameBytesMax)),
                               .policy = read_policy(source),
                               .job_is_call = read_flag(source["job_is_call"], true),
                               .stale = read_flag(source["stale"]),
                               .problem = read_detail(source["problem"]),
                               .currency = if_present(source["currency"], read_currency)});
    Announcement& retailer = hello.retailers.back();
    retailer.kind = read_text(source["kind"], kNameBytesMax);
    retailer.feed = if_present(source["feed"], read_feed_report);
    retailer.withdrawn = read_flag(source["withdrawn"]);
    retailer.standby = read_flag(source["standby"]);
    if (source["home"].present()) retailer.home = read_choice(source["home"], kQuotaHomeNames);
    retailer.usage = read_usage(source["usage"]);
  }
  return hello;
}

Directory read_directory(Value header) {
  Directory directory{.instance = read_name(header, "instance")};
  directory.reads_batches = read_flag(header["batches"]);
  directory.broker = read_text(header["broker"], kNameBytesMax);
  directory.leaving = read_flag(header["leaving"]);
  for (const Value source : read_list(required(header, "retailers"), kRetailersMax)) {
    directory.retailers.push_back({.name = read_name(source, "name"),
                                   .workers = read_number(source, "workers"),
                                   .queued = read_number(source, "queued"),
                                   .state = read_choice(required(source, "state"), kRetailerStateNames),
                                   .last_error = read_detail(source["last_error"]),
                                   .currency = if_present(source["currency"], read_currency)});
    DirectoryEntry& entry = directory.retailers.back();
    entry.kind = read_text(source["kind"], kNameBytesMax);
    entry.withdrawn = read_flag(source["withdrawn"]);
    entry.failing = read_flag(source["failing"]);
    entry.last_ok_age = read_age(source, "last_ok_age_ms");
    entry.last_error_age = read_age(source, "last_error_age_ms");
    entry.retry_in = read_age(source, "retry_in_ms");
    entry.feed = if_present(source["feed"], read_feed_report);
  }
  return directory;
}

// Each part is read into a name of its own: GCC 12 leaks the earlier members of a braced value when a later one throws.
Message read_addressed(std::string_view type, Value header, const Body& body) {
  std::string retailer = read_name(header, "retailer");
  if (type == "result") {
    const std::int64_t job = read_number(header, "job");
    Outcome outcome = read_outcome(header, body);
    return JobResult{job, std::move(retailer), std::move(outcome)};
  }
  if (type == "permit_request") {
    const std::int64_t permit = read_number(header, "permit");
    const Millis budget = read_millis(required(header, "budget_ms"));
    return PermitRequest{permit, std::move(retailer), budget};
  }
  std::string search_id = read_name(header, "search_id");
  if (type == "cancel") return Cancel{std::move(search_id), std::move(retailer)};
  if (type == "reply") {
    Outcome outcome = read_outcome(header, body);
    if (outcome.status == Status::kBusy) reject(header["status"], "final");
    return Reply{std::move(search_id), std::move(retailer), std::move(outcome)};
  }
  Query query = read_query(header);
  if (type == "job") {
    const std::int64_t job = read_number(header, "job");
    const bool needs_permit = read_flag(header["needs_permit"]);
    Usage usage = read_usage(header["usage"]);
    const auto budget = if_present(header["budget_ms"], read_millis);
    return Job{job,   std::move(retailer), std::move(search_id), std::move(query), needs_permit, std::move(usage),
               budget};
  }
  const Millis budget = read_millis(required(header, "budget_ms"));
  const auto max_age = if_present(header["max_age_s"], read_seconds);
  return Request{std::move(search_id),           std::move(retailer), std::move(query), budget, max_age,
                 read_flag(header["background"])};
}

Message read_message(Value header, const Body& body) {
  if (header["v"].integer() != kVersion) throw Malformed(cat("`v` must be ", kVersion));
  const std::string_view type = header["type"].text();
  if (is_one_of(type, {"request", "reply", "job", "result", "permit_request", "cancel"}))
    return read_addressed(type, header, body);
  if (type == "permit") return read_permit(header);
  if (type == "hello") return read_hello(header);
  if (type == "directory") return read_directory(header);
  if (type == "watch") return Subscribe{read_flag(header["quiet"])};
  if (type == "welcome") return read_welcome(header);
  if (type == "goodbye") return Goodbye{};
  throw Malformed(cat("the type ", quote(type), " is not known"));
}

}  // namespace

Result<Message> decode(std::string_view header, const Body& body) {
  const auto document = json::parse(header);
  if (!document) return document.error();
  try {
    return read_message(document->root(), body);
  } catch (const Malformed& malformed) {
    return Error{malformed.what()};
  }
}

}  // namespace pb::wire
