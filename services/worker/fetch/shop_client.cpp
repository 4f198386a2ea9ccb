#include "services/worker/fetch/shop_client.h"

#include "common/infra/base/text.h"
#include "common/infra/http/address.h"
#include "common/infra/http/url.h"

namespace pb::worker {
namespace {

constexpr int kRedirectsMax = 5;
constexpr Duration kOptionalPermitWait = 2s;
constexpr Duration kRefreshPermitWait = 10min;
// For a shop that throttles without saying for how long.
constexpr Seconds kUsualRest = 10s;
constexpr Seconds kLongestRest = 24h;

std::optional<std::int64_t> seconds_to_rest(const http::Fetched& reply) {
  const std::string_view usual = reply.header("Retry-After");
  const std::string_view value = usual.empty() ? reply.header("RateLimit-Retry-After") : usual;
  return value.empty() ? std::nullopt : http::parse_retry_after_seconds(value);
}

// The scheme and host as they are written: quicker than parsing, for a URL that every job uses.
std::string written_origin(std::string_view url) { return std::string(url.substr(0, url.find_first_of("/?", 8))); }

TimePoint permit_deadline(const ShopRequest& request, const CallBudget& budget, TimePoint now) {
  if (!budget.deadline) return now + kRefreshPermitWait;
  return request.is_optional ? std::min(*budget.deadline, now + kOptionalPermitWait) : *budget.deadline;
}

}  // namespace

Trust trust_in(const std::string& url, const std::string& configured_url, bool configured_is_private) {
  const std::string origin = http::origin_of(url);
  const std::string home = http::origin_of(configured_url);
  const bool is_upgrade = home.starts_with("http:") && home.ends_with(":80") &&
                          origin == cat("https", home.substr(4, home.size() - 6), "443");
  return {.gets_credentials = origin == home || is_upgrade, .may_be_private = configured_is_private};
}

bool follow_redirect(ShopRequest& request, const http::Fetched& reply) {
  const bool keeps_method = reply.status == 307 || reply.status == 308;
  if (!keeps_method && (reply.status < 301 || reply.status > 303)) return false;
  if (++request.redirects > kRedirectsMax) throw SourceError(cat("more than ", kRedirectsMax, " redirects"));
  const std::string_view location = reply.header("Location");
  auto url = location.empty() ? std::nullopt : http::resolve_url(request.fetch.url, location);
  if (!url) throw SourceError("a redirect leads to no http or https address");
  if (request.reached_from.empty()) request.reached_from = request.fetch.url;
  request.fetch.url = std::move(*url);
  if (!keeps_method) {
    request.fetch.method = "GET";
    request.fetch.body.clear();
  }
  return true;
}

void throw_if_throttled(const http::Fetched& reply) {
  if (reply.status == 429 || (reply.status == 503 && seconds_to_rest(reply))) throw_throttled(reply);
}

void throw_throttled(const http::Fetched& reply) {
  const Seconds rest(
      std::clamp<std::int64_t>(seconds_to_rest(reply).value_or(kUsualRest.count()), 0, kLongestRest.count()));
  throw SourceError(cat("the shop asks to slow down (HTTP ", reply.status, ')'), Status::kRateLimited, rest);
}

Task<http::Fetched> ShopClient::fetch(ShopRequest& request, CallBudget& budget) {
  while (true) {
    http::Fetched reply = co_await fetch_once(request, budget);
    if (!follow_redirect(request, reply)) co_return reply;
  }
}

Task<http::Fetched> ShopClient::fetch_once(const ShopRequest& request, CallBudget& budget) {
  const TimePoint now = Clock::now();
  if (budget.ask_permit && now > std::exchange(budget.granted_until, TimePoint::min())) {
    Pending<bool> permit;
    budget.ask_permit(permit_deadline(request, budget, now), permit.callback());
    const bool granted = co_await permit.result();
    if (!granted) throw SourceError("its rate limit allows no further call in time", Status::kRateLimited);
  }

  http::Fetch fetch = request.fetch;
  fetch.deadline = budget.deadline.value_or(Clock::now() + retailer_.policy.timeout);
  if (!request.reached_from.empty()) {
    const auto known = addresses_.find(written_origin(request.reached_from));
    const Trust trust =
        trust_in(fetch.url, request.reached_from, known != addresses_.end() && http::is_private_address(known->second));
    if (!trust.gets_credentials && !fetch.body.empty())
      throw SourceError("a redirect would send the request's body to another site");
    if (!trust.gets_credentials) fetch.headers.clear();
    fetch.public_only = !trust.may_be_private;
  }
  Pending<http::Fetched> pending;
  client_.fetch(std::move(fetch), pending.callback());
  http::Fetched reply = co_await pending.result();

  if (reply.outcome == http::Fetched::Outcome::kTimedOut) {
    throw SourceError(cat("no complete reply within its timeout_ms of ", retailer_.policy.timeout.count()),
                      Status::kTimeout);
  }
  if (reply.outcome == http::Fetched::Outcome::kFailed) throw SourceError(reply.error);
  if (request.reached_from.empty()) addresses_[written_origin(request.fetch.url)] = reply.address;
  co_return reply;
}

}  // namespace pb::worker
