#include "services/worker/fetch/shop_client.h"

#include "common/infra/base/text.h"
#include "common/infra/http/address.h"
#include "common/infra/http/name_lookup.h"
#include "common/infra/http/url.h"
#include "common/infra/runtime/sleep.h"

namespace pb::worker {
namespace {

constexpr int kRedirectsMax = 5;
constexpr std::size_t kAddressesKeptMax = 10'000;
constexpr Duration kLookupCheckInterval = 2ms;
constexpr Duration kOptionalPermitWait = 2s;
constexpr Duration kRefreshPermitWait = 10min;
// For a shop that throttles without saying for how long, or names a time that has passed.
constexpr Seconds kUsualRest = 10s;
constexpr Seconds kLongestRest = 24h;

std::string_view retry_after_of(const http::Fetched& reply) {
  const std::string_view usual = reply.header("Retry-After");
  return usual.empty() ? reply.header("RateLimit-Retry-After") : usual;
}

// The scheme and host as they are written: quicker than parsing, for a URL that every job uses.
std::string written_origin(std::string_view url) { return std::string(url.substr(0, url.find_first_of("/?", 8))); }

TimePoint permit_deadline(const ShopRequest& request, const CallBudget& budget, TimePoint now) {
  if (!budget.deadline) return now + kRefreshPermitWait;
  return request.is_optional || budget.is_optional ? std::min(*budget.deadline, now + kOptionalPermitWait)
                                                   : *budget.deadline;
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
  request.fetch.cookies = reply.cookies;
  if (!keeps_method) {
    request.fetch.method = "GET";
    request.fetch.body.clear();
  }
  return true;
}

void throw_if_throttled(const http::Fetched& reply) {
  if (reply.status == 429 || (reply.status == 503 && !retry_after_of(reply).empty())) throw_throttled(reply);
}

void throw_throttled(const http::Fetched& reply) {
  const auto asked = http::parse_retry_after_seconds(retry_after_of(reply), reply.header("Date"));
  const Seconds rest(std::clamp<std::int64_t>(asked.value_or(kUsualRest.count()), 0, kLongestRest.count()));
  throw SourceError(cat("the shop asks to slow down (HTTP ", reply.status, ')'), Status::kRateLimited, rest);
}

bool ShopClient::would_expose_credential(const http::Fetch& fetch) const {
  if (retailer_.allow_plain_text || retailer_.secrets.credentials.empty()) return false;
  if (to_lower(std::string_view(fetch.url).substr(0, 6)) == "https:") return false;
  return !fetch.basic_auth.empty() || !http::find_header(fetch.headers, "Authorization").empty() ||
         redactor_.finds_credential_in(fetch.url) || redactor_.finds_credential_in(fetch.body) ||
         std::ranges::any_of(fetch.headers,
                             [&](const auto& header) { return redactor_.finds_credential_in(header.second); });
}

void ShopClient::check_host(const std::string& url) const {
  if (const config::LinkRules* rules = retailer_.link_rules();
      rules != nullptr && !http::is_host_among(url, rules->hosts))
    throw SourceError(cat(quote(http::host_of(url)), " is not among its `hosts`"), Status::kBlocked);
}

// For a URL that the shop gave.
Task<bool> ShopClient::limit_reach(const ShopRequest& request, http::Fetch& fetch) {
  const auto known = addresses_.find(written_origin(request.reached_from));
  Trust trust =
      trust_in(fetch.url, request.reached_from, known != addresses_.end() && http::is_private_address(known->second));
  if (!retailer_.proxy.empty()) {
    // The address that answered was the proxy's, and says nothing of the shop's.
    trust.may_be_private = trust.gets_credentials;
    if (!trust.gets_credentials) {
      const std::vector<std::string> home = co_await look_up(request.reached_from, fetch.deadline);
      trust.may_be_private = std::ranges::all_of(home, http::is_private_address);
    }
  }
  if (!trust.gets_credentials && !request.is_from_script) {
    if (!fetch.body.empty()) throw SourceError("a redirect would send the request's body to another site");
    fetch.headers.clear();
  }
  fetch.reach.public_only = !trust.may_be_private;
  co_return true;
}

// The proxy makes the connection to the shop, so that address can only be judged by looking its name up beforehand.
Task<bool> ShopClient::route_through_proxy(http::Fetch& fetch) {
  if (fetch.reach.public_only || fetch.reach.private_only) {
    const std::vector<std::string> addresses = co_await look_up(fetch.url, fetch.deadline);
    for (const std::string& address : addresses) {
      if (const std::string_view objection = fetch.reach.objection_to(address); !objection.empty())
        throw SourceError(std::string(objection));
    }
  }
  fetch.proxy = retailer_.proxy;
  const bool shows_secret = fetch.reach.private_only || !http::credentials_in(fetch.proxy).empty();
  fetch.reach = {.private_only = shows_secret && !retailer_.allow_plain_text && !fetch.proxy.starts_with("https:")};
  co_return true;
}

Task<std::vector<std::string>> ShopClient::look_up(const std::string& url, TimePoint deadline) {
  const http::NameLookup lookup(http::host_of(url));
  while (!lookup.wait(0ms)) {
    if (Clock::now() >= deadline) throw SourceError("its name was not looked up within `timeout_ms`", Status::kTimeout);
    co_await sleep_until(client_.loop(), Clock::now() + kLookupCheckInterval);
  }
  co_return or_throw(lookup.addresses());
}

Task<http::Fetched> ShopClient::fetch(ShopRequest& request, CallBudget& budget) {
  while (true) {
    http::Fetched reply = co_await fetch_once(request, budget);
    if (!follow_redirect(request, reply)) co_return reply;
  }
}

Task<http::Fetched> ShopClient::fetch_once(const ShopRequest& request, CallBudget& budget) {
  check_host(request.fetch.url);
  const TimePoint now = Clock::now();
  if (budget.ask_permit && now > std::exchange(budget.granted_until, TimePoint::min())) {
    Pending<bool> permit;
    budget.ask_permit(permit_deadline(request, budget, now), permit.callback());
    const bool granted = co_await permit.result();
    if (!granted) throw SourceError("its rate limit allows no further call in time", Status::kRateLimited);
  }

  http::Fetch fetch = request.fetch;
  fetch.deadline = budget.deadline.value_or(Clock::now() + retailer_.policy.timeout);
  if (!request.reached_from.empty()) co_await limit_reach(request, fetch);
  if (const config::LinkRules* rules = retailer_.link_rules(); rules != nullptr && !rules->allow_private)
    fetch.reach.public_only = true;
  fetch.reach.private_only = would_expose_credential(fetch);
  if (!retailer_.proxy.empty()) co_await route_through_proxy(fetch);
  fetch.memory = &memory_;
  Pending<http::Fetched> pending;
  client_.fetch(std::move(fetch), pending.callback());
  http::Fetched reply = co_await pending.result();

  if (reply.outcome == http::Fetched::Outcome::kTimedOut) {
    throw SourceError(cat("no complete reply within its timeout_ms of ", retailer_.policy.timeout.count()),
                      Status::kTimeout);
  }
  if (reply.outcome == http::Fetched::Outcome::kOutOfResources) throw SourceError(reply.error, Status::kOverloaded);
  if (reply.outcome == http::Fetched::Outcome::kFailed) throw SourceError(reply.error);
  if (addresses_.size() >= kAddressesKeptMax) addresses_.clear();
  if (request.reached_from.empty()) addresses_[written_origin(request.fetch.url)] = reply.address;
  co_return reply;
}

}  // namespace pb::worker
