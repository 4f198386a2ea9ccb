#pragma once

#include "common/infra/http/router.h"
#include "common/infra/http/server.h"
#include "services/frontend/access.h"
#include "services/frontend/basket_routes.h"
#include "services/frontend/search_routes.h"
#include "services/frontend/watch_routes.h"

namespace pb::frontend {

// The table of HTTP routes, and the parts behind them. The process's main thread starts and stops it, and the server's
// threads run the routes. The settings and the lexicon must outlive it.
class FrontendService final : public Lifecycle {
 public:
  // Gives the metrics of every process of this service, or nothing if it cannot. Any thread may call it.
  using AllMetrics = std::function<std::optional<std::string>()>;

  // `serving` has the address and the limits of the server, which stay as they are until it stops. With
  // `all_metrics`, /metrics serves those in place of its own.
  FrontendService(const config::Live& settings, const config::Frontend& serving, const matching::Lexicon& lexicon,
                  std::optional<wire::ClientKeys> keys, AllMetrics all_metrics);
  ~FrontendService() override { stop(); }

  void on_reload() { engine_.reconfigure(*settings_.current()); }
  std::string metrics();

 private:
  enum class Guard : std::uint8_t {
    // For health checks, which come under any name.
    kNone,
    kHost,
    // The host's name where there are no keys, and else a key.
    kKey,
    // As kKey, and it counts against the key's rate limit.
    kSearch,
  };
  struct Action {
    Guard guard = Guard::kKey;
    // The caller's key is null where the route needs none.
    std::function<http::Response(const http::Request&, const config::ApiKey* caller)> serve;
  };
  using Router = http::Router<Action>;

  void on_start() override;
  void on_stop() override { parts_.stop(); }
  std::vector<Router::Route> routes();
  http::Response answer(http::Request& request, const http::Server::ReadBody& read_body);
  http::Response serve(const config::Frontend& settings, const Router::Route& route, const http::Request& request,
                       const http::Server::ReadBody& read_body);
  std::string metrics_for(const config::ApiKey* caller);
  static http::Response serve_unrouted(const config::Config& settings, const http::Request& request,
                                       const std::string& allowed);

  const config::Live& settings_;
  const AllMetrics all_metrics_;
  const http::HostPort address_;
  search::SearchEngine engine_;
  Access access_;
  SearchStats stats_;
  SearchRoutes searches_;
  BasketRoutes baskets_;
  WatchRoutes watches_;
  const Router router_;
  http::Server server_;
  LifecycleGroup parts_{&engine_, &server_, &baskets_};
};

}  // namespace pb::frontend
