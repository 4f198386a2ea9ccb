#pragma once

#include <atomic>

#include "common/infra/http/message.h"
#include "services/lib/search/search_engine.h"

namespace pb::frontend {

// Serves /v1/basket and its stream: it admits a list, reads it, and prices it on the request's own thread. Stopping
// cancels the open baskets, as one may have minutes to go. The front end owns it, and every request's thread calls it.
class BasketRoutes final : public Lifecycle {
 public:
  BasketRoutes(const config::Live& settings, search::SearchEngine& engine) : settings_(settings), engine_(engine) {}
  ~BasketRoutes() override { stop(); }

  http::Response answer(const http::Request& request, const config::ApiKey* caller, bool streamed);
  void write_metrics(MetricsPage& page) const;

 private:
  class OpenBasket;

  void on_start() override { stopping_ = false; }
  void on_stop() override { stopping_ = true; }

  const config::Live& settings_;
  search::SearchEngine& engine_;
  std::atomic<std::size_t> open_count_ = 0;
  std::atomic<bool> stopping_ = false;
};

}  // namespace pb::frontend
