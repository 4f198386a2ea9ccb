#pragma once

#include "common/infra/http/server.h"
#include "services/frontend/access.h"
#include "services/frontend/searches.h"

namespace pb::frontend {

// The HTTP routes, and the parts behind them. The settings and lexicon must outlive it.
class FrontendService final : public Lifecycle {
 public:
  FrontendService(const config::Config& settings, const matching::Lexicon& lexicon,
                  std::optional<wire::ClientKeys> keys);
  ~FrontendService() override { stop(); }

 private:
  void on_start() override;
  void on_stop() override { parts_.stop(); }
  http::Response route(const http::Request& request);
  http::Response answer_search(const http::Request& request);
  std::string metrics();

  const config::Config& settings_;
  search::BrokerClient brokers_;
  search::RateSource rates_;
  Access access_;
  SearchStats stats_;
  Searches searches_;
  http::Server server_;
  LifecycleGroup parts_{&brokers_, &rates_, &server_};
};

}  // namespace pb::frontend
