#include "services/frontend/frontend_service.h"

#include "common/infra/base/text.h"
#include "services/frontend/result_writer.h"
#include "services/frontend/site.h"

namespace pb::frontend {

FrontendService::FrontendService(const config::Config& settings, const matching::Lexicon& lexicon,
                                 std::optional<wire::ClientKeys> keys)
    : settings_(settings),
      brokers_(settings, std::move(keys)),
      rates_(settings.search),
      access_(settings.frontend),
      searches_(settings, lexicon, brokers_, rates_, stats_),
      server_({settings.frontend.listen, settings.frontend.threads, settings.search.max_deadline + 30s},
              [this](const http::Request& request) {
                http::Response response = route(request);
                if (request.path.starts_with("/v1/")) response.headers.emplace_back("Cache-Control", "no-store");
                access_.add_cors_headers(request, response);
                return response;
              }) {}

void FrontendService::on_start() {
  parts_.start();
  log::info("listening", {{"url", "http://" + settings_.frontend.listen.to_string()}});
}

http::Response FrontendService::route(const http::Request& request) {
  if (request.method != "GET" && request.method != "HEAD") {
    http::Response response =
        request.method == "OPTIONS" ? http::Response{.status = 204} : http::problem(405, "use GET");
    response.headers.emplace_back("Allow", "GET, HEAD, OPTIONS");
    return response;
  }
  const std::string& path = request.path;
  if (path == "/v1/search" || path == "/v1/search/stream") return answer_search(request);
  if (path == "/v1/retailers") {
    return access_.refusal(request, false, request.arrival)
        .value_or(http::Response{.body = retailers_json(*brokers_.retailer_directory())});
  }
  if (path == "/readyz" && brokers_.retailer_directory()->brokers_up() == 0)
    return unavailable("no broker can be reached");
  if (path == "/healthz" || path == "/readyz") return {.body = R"({"status":"ok"})"};
  if (path == "/metrics") return http::metrics_response(metrics());
  return serve_site(settings_.frontend, path);
}

http::Response FrontendService::answer_search(const http::Request& request) {
  auto refusal = access_.refusal(request, true, Clock::now());
  http::Response response =
      refusal ? std::move(*refusal) : searches_.answer(request, request.path.ends_with("/stream"));
  if (http::find_header(response.headers, "X-Request-Id").empty()) {
    stats_.on_refused(response.status);
    response.headers.emplace_back("X-Request-Id", brokers_.next_search_id());
  }
  return response;
}

std::string FrontendService::metrics() {
  MetricsPage page;
  page.gauge({"open_searches", "Searches waiting for replies."}, searches_.open_count());
  page.thread_pool(server_.pool_stats());
  stats_.write_metrics(page, *brokers_.retailer_directory());
  brokers_.write_metrics(page);
  rates_.write_metrics(page);
  return page.render();
}

}  // namespace pb::frontend
