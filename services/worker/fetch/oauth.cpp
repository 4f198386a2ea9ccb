#include "services/worker/fetch/oauth.h"

#include <nlohmann/json.hpp>

#include <cmath>

#include "common/infra/base/text.h"
#include "common/infra/http/url.h"

namespace pb::worker {
namespace {

constexpr std::int64_t kUsualLifetimeSeconds = 300;
constexpr std::int64_t kLongestLifetimeSeconds = 86'400;

ShopRequest token_request(const config::OAuthSettings& settings) {
  http::Fetch fetch{.url = settings.token_url,
                    .method = "POST",
                    .headers = {{"Content-Type", "application/x-www-form-urlencoded"}},
                    .body = "grant_type=client_credentials",
                    .bytes_max = kMiB};
  if (!settings.scope.empty()) fetch.body += "&scope=" + http::percent_encode(settings.scope);
  if (settings.basic) {
    fetch.basic_auth = settings.basic_credentials();
  } else {
    fetch.body += cat("&client_id=", http::percent_encode(settings.client_id),
                      "&client_secret=", http::percent_encode(settings.client_secret));
  }
  return {.fetch = std::move(fetch)};
}

// Servers write a number such as `expires_in` with or without quotation marks.
std::string member_text(const nlohmann::json& object, const char* key) {
  const auto member = object.find(key);
  if (member == object.end()) return {};
  if (member->is_number()) return cat(std::llround(std::clamp(member->get<double>(), -1e15, 1e15)));
  return member->is_string() ? member->get<std::string>() : "";
}

}  // namespace

Task<SharedFetch<std::string>::Fresh> OAuthClient::fetch_token(CallBudget& budget) {
  const ShopRequest request = token_request(settings_);
  const http::Fetched reply = co_await shop_.fetch_once(request, budget);
  throw_if_throttled(reply);
  const auto document = nlohmann::json::parse(reply.body, nullptr, false);
  std::string token = member_text(document, "access_token");
  if (!is_success(reply) || token.empty()) {
    const std::string code = member_text(document, "error");
    throw SourceError(cat("the token request failed with HTTP ", reply.status, code.empty() ? "" : ": ", code,
                          "; check `client_id` and `client_secret`"));
  }
  const std::int64_t seconds = parse_integer(member_text(document, "expires_in")).value_or(kUsualLifetimeSeconds);
  const Millis lifetime = Seconds(std::clamp<std::int64_t>(seconds, 0, kLongestLifetimeSeconds));
  SharedFetch<std::string>::Fresh fresh{std::move(token), lifetime * 9 / 10};
  co_return fresh;
}

Task<http::Fetched> OAuthClient::fetch(ShopRequest& request, CallBudget& budget,
                                       std::vector<std::string>& tokens_used) {
  const SharedFetch<std::string>::Fetcher fetcher = [&] { return fetch_token(budget); };
  for (bool is_retry = false;; is_retry = true) {
    const std::string token = co_await token_.get(fetcher);
    if (!has(tokens_used, token)) tokens_used.push_back(token);
    ShopRequest attempt = request;
    attempt.fetch.headers.emplace_back("Authorization", "Bearer " + token);
    http::Fetched reply = co_await shop_.fetch(attempt, budget);
    if (reply.status != 401 || is_retry) {
      request.fetch.url = attempt.fetch.url;
      co_return reply;
    }
    // Another job may have renewed it meanwhile.
    if (token == token_.last()) token_.expire();
  }
}

}  // namespace pb::worker
