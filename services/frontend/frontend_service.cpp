#include "services/frontend/frontend_service.h"

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "services/frontend/retailers_json.h"
#include "services/frontend/site.h"

namespace pb::frontend {

FrontendService::FrontendService(const config::Live& settings, const config::Frontend& serving,
                                 const matching::Lexicon& lexicon, std::optional<wire::ClientKeys> keys,
                                 AllMetrics all_metrics)
    : settings_(settings),
      all_metrics_(std::move(all_metrics)),
      address_(serving.listen),
      engine_(settings.current(), lexicon, std::move(keys)),
      searches_(settings, serving.max_open_searches, engine_, access_, stats_),
      baskets_(settings, engine_),
      watches_(settings, engine_, access_),
      router_(routes()),
      server_(
          {.listen = address_, .threads = serving.threads, .overtime = settings.current()->search.max_deadline + 1min},
          std::bind_front(&FrontendService::answer, this)) {}

std::vector<FrontendService::Router::Route> FrontendService::routes() {
  using enum SearchRoutes::Form;
  const auto search = [this](SearchRoutes::Form form) {
    return [this, form](const auto& request, const auto* caller) { return searches_.answer(request, caller, form); };
  };
  const auto many = [this](bool streamed) {
    return [this, streamed](const auto& request, const auto* caller) {
      return searches_.answer_many(request, caller, streamed);
    };
  };
  const auto basket = [this](bool streamed) {
    return [this, streamed](const auto& request, const auto* caller) {
      return baskets_.answer(request, caller, streamed);
    };
  };
  const auto retailers = [this](const auto&, const auto* caller) {
    // A fault in the file may name any retailer.
    const bool sees_all = caller == nullptr || caller->retailers.empty();
    return http::Response{.body = retailers_json(*engine_.retailer_directory(caller), sees_all ? &settings_ : nullptr)};
  };
  const auto rejected = [this](const auto& request, const auto* caller) {
    return answer_rejected(*engine_.retailer_directory(caller), http::find_header(request.path_parameters, "name"));
  };
  const auto watch = [this](WatchRoutes::Handler handler) {
    return Action{Guard::kKey, std::bind_front(&WatchRoutes::answer, &watches_, handler)};
  };
  const auto ready = [this](const auto&, const auto*) {
    return engine_.retailer_directory(nullptr)->brokers_up() == 0 ? unavailable("no broker can be reached")
                                                                  : http::liveness();
  };
  return {
      {"GET", "/v1/search", {Guard::kSearch, search(kAsAsked)}},
      {"GET", "/v1/search.csv", {Guard::kSearch, search(kCsv)}},
      {"GET", "/v1/search/stream", {Guard::kSearch, search(kStream)}},
      {"POST", "/v1/searches", {Guard::kSearch, many(false)}, kHttpBodyBytesMax},
      {"POST", "/v1/searches/stream", {Guard::kSearch, many(true)}, kHttpBodyBytesMax},
      {"POST", "/v1/basket", {Guard::kSearch, basket(false)}, kHttpBodyBytesMax},
      {"POST", "/v1/basket/stream", {Guard::kSearch, basket(true)}, kHttpBodyBytesMax},
      {"GET", "/v1/retailers", {Guard::kKey, retailers}},
      {"GET", "/v1/retailers/{name}/rejected", {Guard::kKey, rejected}},
      {"GET",
       "/metrics",
       {Guard::kKey, [this](const auto&, const auto* caller) { return http::metrics_response(metrics_for(caller)); }}},
      {"POST", "/v1/watches", watch(&WatchRoutes::create), WatchRoutes::kBodyBytesMax},
      {"GET", "/v1/watches", watch(&WatchRoutes::list)},
      {"GET", "/v1/watches/{id}", watch(&WatchRoutes::show)},
      {"PATCH", "/v1/watches/{id}", watch(&WatchRoutes::change), WatchRoutes::kBodyBytesMax},
      {"DELETE", "/v1/watches/{id}", watch(&WatchRoutes::remove)},
      {"POST", "/v1/watches/{id}/check", watch(&WatchRoutes::check)},
      {"GET", "/v1/watches/{id}/history", watch(&WatchRoutes::history)},
      {"DELETE", "/v1/watches/{id}/history/{point}", watch(&WatchRoutes::remove_point)},
      {"GET", "/v1/alerts", watch(&WatchRoutes::alerts)},
      {"GET", "/v1/channels", watch(&WatchRoutes::channels)},
      {"POST", "/v1/channels/{name}/test", watch(&WatchRoutes::test_channel)},
      {"GET", "/openapi.yaml", {Guard::kHost, [](const auto&, const auto*) { return api_description(); }}},
      {"GET", "/healthz", {Guard::kNone, [](const auto&, const auto*) { return http::liveness(); }}},
      {"GET", "/readyz", {Guard::kNone, ready}},
  };
}

void FrontendService::on_start() {
  parts_.start();
  log::info("listening", {{"url", "http://" + address_.to_string()}});
}

http::Response FrontendService::answer(http::Request& request, const http::Server::ReadBody& read_body) {
  // The caller's key lies in it, so it is held until the route has answered.
  const config::Snapshot snapshot = settings_.current();
  const config::Frontend& settings = snapshot->frontend;
  Router::Found found = router_.find(request.method, request.path);
  request.path_parameters = std::move(found.path_parameters);
  http::Response response = found.route == nullptr ? serve_unrouted(*snapshot, request, found.allowed)
                                                   : serve(settings, *found.route, request, read_body);
  const bool is_search = found.route != nullptr && found.route->action.guard == Guard::kSearch;
  if (is_search && http::find_header(response.headers, "X-Request-Id").empty()) {
    stats_.on_refused(response.status);
    response.headers.emplace_back("X-Request-Id", engine_.next_search_id());
  }
  if (request.path.starts_with("/v1/")) response.headers.emplace_back("Cache-Control", "no-store");
  Access::add_cors_headers(settings, request, response);
  return response;
}

http::Response FrontendService::serve(const config::Frontend& settings, const Router::Route& route,
                                      const http::Request& request, const http::Server::ReadBody& read_body) {
  const Guard guard = route.action.guard;
  if (guard >= Guard::kHost) {
    if (auto host = Access::check_host(settings, request); !host) return std::move(host.error());
  }
  auto caller = guard >= Guard::kKey ? Access::identify(settings, request) : nullptr;
  if (!caller) return std::move(caller.error());
  if (guard == Guard::kSearch) {
    if (auto scope = Access::check_scope(*caller, config::KeyScope::kSearch); !scope) return std::move(scope.error());
    if (auto turn = access_.count_search(*caller, Clock::now()); !turn) return std::move(turn.error());
  }
  if (route.body_bytes_max > 0) {
    if (auto body = read_body(route.body_bytes_max); !body) return std::move(body.error());
  }
  return route.action.serve(request, *caller);
}

// Any path without a route may be a file of the site.
http::Response FrontendService::serve_unrouted(const config::Config& settings, const http::Request& request,
                                               const std::string& allowed) {
  if (auto host = Access::check_host(settings.frontend, request); !host) return std::move(host.error());
  if (allowed.empty() && is_one_of(request.method, {"GET", "HEAD"})) return serve_site(settings, request.path);
  const std::string methods = allowed.empty() ? "GET, HEAD, OPTIONS" : allowed;
  http::Response response = request.method == "OPTIONS" ? http::Response{.status = 204}
                                                        : http::problem(405, "the methods here are " + methods);
  response.headers.emplace_back("Allow", methods);
  return response;
}

// A key that has only some retailers gets only their series.
std::string FrontendService::metrics_for(const config::ApiKey* caller) {
  if (caller != nullptr && !caller->retailers.empty()) {
    MetricsPage page;
    stats_.write_retailer_metrics(page, *engine_.retailer_directory(caller));
    return page.render();
  }
  auto all = all_metrics_ ? all_metrics_() : std::nullopt;
  return all ? std::move(*all) : metrics();
}

std::string FrontendService::metrics() {
  MetricsPage page;
  page.gauge({"open_searches", "Searches waiting for replies."}, searches_.open_count());
  settings_.write_metrics(page);
  baskets_.write_metrics(page);
  page.thread_pool(server_.pool_stats());
  stats_.write_metrics(page, *engine_.retailer_directory(nullptr));
  engine_.write_metrics(page);
  return page.render();
}

}  // namespace pb::frontend
