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

// In lower case, without port or final dot.
std::string host_name(std::string_view header) {
  std::string name = to_lower(trim(header.substr(0, header.starts_with('[') ? header.find(']') : header.find(':'))));
  if (name.ends_with('.')) name.pop_back();
  return name;
}

// Whether no stranger can make a browser's address bar show this name.
bool is_private_name(std::string_view name) {
  const bool is_address = name.starts_with('[') || name.find_first_not_of("0123456789.") == std::string_view::npos;
  return is_address || !has(name, '.') ||
         std::ranges::any_of(std::array{".local", ".localhost", ".internal", ".svc", ".home.arpa"},
                             [&](const char* suffix) { return name.ends_with(suffix); });
}

}  // namespace

Result<void, http::Response> Access::check_host(const config::Frontend& settings, const http::Request& request) {
  if (settings.needs_key) return {};
  const std::string name = host_name(request.header("Host"));
  if (is_private_name(name) || has(settings.hosts, name)) return {};
  return http::problem(421, cat("this server does not answer to the name ", quote(name),
                                "; add it to the setting `frontend.hosts`, or set up API keys"));
}

Result<const config::ApiKey*, http::Response> Access::identify(const config::Frontend& settings,
                                                               const http::Request& request) {
  if (!settings.needs_key) return nullptr;
  constexpr std::string_view kScheme = "bearer ";
  const std::string_view header = request.header("Authorization");
  const std::string_view offered = to_lower(header).starts_with(kScheme) ? trim(header.substr(kScheme.size())) : "";
  const config::ApiKey* holder = nullptr;
  for (const config::ApiKey& key : settings.api_keys) {
    if (equal_in_constant_time(offered, key.key)) holder = &key;
  }
  if (holder != nullptr) return holder;
  http::Response response = http::problem(401, "send a valid API key as `Authorization: Bearer KEY`");
  response.headers.emplace_back("WWW-Authenticate", "Bearer");
  return response;
}

Result<void, http::Response> Access::check_scope(const config::ApiKey* key, config::KeyScope scope) {
  if (key == nullptr || has(key->scopes, scope)) return {};
  return http::problem(403, cat("this needs a key whose `scopes` have \"", config::kKeyScopeNames[scope], '"'));
}

Result<void, http::Response> Access::count_search(const config::ApiKey* key, TimePoint now) {
  if (key == nullptr) return {};
  const MutexLock lock(mutex_);
  Quota& quota = quota_of(*key);
  const TimePoint turn = quota.turn(0, now);
  if (turn <= now) {
    quota.record(now);
    return {};
  }
  http::Response response = http::problem(429, "this key has used up its rate limit");
  response.headers.emplace_back("Retry-After", cat(std::chrono::ceil<Seconds>(turn - now).count()));
  return response;
}

void Access::count_more_searches(const config::ApiKey* key, std::size_t count, TimePoint now) {
  if (key == nullptr) return;
  const MutexLock lock(mutex_);
  quota_of(*key).record(now, static_cast<std::int64_t>(count));
}

Quota& Access::quota_of(const config::ApiKey& key) {
  Quota& quota = quotas_[key.name];
  quota.set_limits(key.rate_limits);
  return quota;
}

void Access::add_cors_headers(const config::Frontend& settings, const http::Request& request,
                              http::Response& response) {
  const std::vector<std::string>& origins = settings.cors_origins;
  if (origins.empty()) return;
  response.headers.emplace_back("Vary", "Origin");
  const auto allowed = std::ranges::find_if(
      origins, [&](const std::string& origin) { return origin == "*" || origin == request.header("Origin"); });
  if (allowed == origins.end()) return;
  response.headers.emplace_back("Access-Control-Allow-Origin", *allowed);
  response.headers.emplace_back("Access-Control-Expose-Headers", "X-Request-Id, Retry-After");
  if (request.method != "OPTIONS") return;
  response.headers.emplace_back("Access-Control-Allow-Methods", "GET, POST, PATCH, DELETE");
  response.headers.emplace_back("Access-Control-Allow-Headers", "Authorization, Content-Type, Last-Event-ID");
  response.headers.emplace_back("Access-Control-Max-Age", "3600");
}

}  // namespace pb::frontend
