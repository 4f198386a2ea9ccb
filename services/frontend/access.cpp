#include "services/frontend/access.h"

#include "common/infra/base/text.h"

namespace pb::frontend {
namespace {

// Takes a time that depends on the length of `offered` alone.
bool equal_in_constant_time(std::string_view offered, std::string_view secret) {
  if (secret.empty()) return false;
  volatile std::size_t difference = offered.size() ^ secret.size();
  for (std::size_t i = 0; i < offered.size(); ++i) {
    difference = difference | static_cast<unsigned char>(offered[i] ^ secret[i % secret.size()]);
  }
  return difference == 0;
}

}  // namespace

Access::Access(const config::Frontend& settings) : settings_(settings) {
  for (const config::ApiKey& key : settings.api_keys) quotas_.emplace_back().set_limits(key.rate_limits);
}

std::optional<http::Response> Access::refusal(const http::Request& request, bool counted, TimePoint now) {
  if (settings_.api_keys.empty()) return std::nullopt;
  constexpr std::string_view kScheme = "bearer ";
  const std::string_view header = request.header("Authorization");
  const std::string_view offered = to_lower(header).starts_with(kScheme) ? trim(header.substr(kScheme.size())) : "";
  std::optional<std::size_t> holder;
  for (std::size_t i = 0; i < settings_.api_keys.size(); ++i) {
    if (equal_in_constant_time(offered, settings_.api_keys[i].key)) holder = i;
  }
  if (!holder) {
    http::Response response = http::problem(401, "send a valid API key as `Authorization: Bearer KEY`");
    response.headers.emplace_back("WWW-Authenticate", "Bearer");
    return response;
  }
  if (!counted) return std::nullopt;
  const std::lock_guard lock(mutex_);
  const TimePoint turn = quotas_[*holder].turn(0, now);
  if (turn <= now) {
    quotas_[*holder].record(now);
    return std::nullopt;
  }
  http::Response response = http::problem(429, "this key has used up its rate limit");
  response.headers.emplace_back("Retry-After", cat(std::chrono::ceil<Seconds>(turn - now).count()));
  return response;
}

void Access::add_cors_headers(const http::Request& request, http::Response& response) const {
  if (settings_.cors_origins.empty()) return;
  response.headers.emplace_back("Vary", "Origin");
  const auto allowed = std::ranges::find_if(settings_.cors_origins, [&](const std::string& origin) {
    return origin == "*" || origin == request.header("Origin");
  });
  if (allowed == settings_.cors_origins.end()) return;
  response.headers.emplace_back("Access-Control-Allow-Origin", *allowed);
  response.headers.emplace_back("Access-Control-Expose-Headers", "X-Request-Id, Retry-After");
  if (request.method != "OPTIONS") return;
  response.headers.emplace_back("Access-Control-Allow-Methods", "GET");
  response.headers.emplace_back("Access-Control-Allow-Headers", "Authorization");
  response.headers.emplace_back("Access-Control-Max-Age", "3600");
}

}  // namespace pb::frontend
