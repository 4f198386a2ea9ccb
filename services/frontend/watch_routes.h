#pragma once

#include "common/infra/base/limits.h"
#include "services/frontend/access.h"
#include "services/lib/search/search_engine.h"
#include "services/lib/store/store.h"
#include "services/lib/store/watches.h"

namespace pb::frontend {

// Serves /v1/watches, /v1/alerts and /v1/channels. A caller sees only the watches and alerts of its own key. The front
// end owns it, and every request's thread calls it.
class WatchRoutes {
 public:
  using Caller = const config::ApiKey*;
  using Handler = http::Response (WatchRoutes::*)(const http::Request&, Caller);

  static constexpr std::size_t kBodyBytesMax = 256 * kKiB;

  WatchRoutes(const config::Live& settings, search::SearchEngine& engine, Access& access);

  // Runs one of the handlers below, if there is a store and the caller may use it.
  http::Response answer(Handler handler, const http::Request& request, Caller caller);

  http::Response create(const http::Request& request, Caller caller);
  http::Response list(const http::Request& request, Caller caller);
  http::Response show(const http::Request& request, Caller caller);
  http::Response change(const http::Request& request, Caller caller);
  http::Response remove(const http::Request& request, Caller caller);
  http::Response check(const http::Request& request, Caller caller);
  http::Response history(const http::Request& request, Caller caller);
  http::Response remove_point(const http::Request& request, Caller caller);
  http::Response alerts(const http::Request& request, Caller caller);
  http::Response channels(const http::Request& request, Caller caller);
  http::Response test_channel(const http::Request& request, Caller caller);

 private:
  // The watch that the path names, or the response to give without it.
  Result<store::Watch, http::Response> load(const http::Request& request, Caller caller);
  http::Response export_history(store::Watch watch, UtcTime since);

  const config::Live& settings_;
  search::SearchEngine& engine_;
  Access& access_;
  std::optional<store::Store> store_;
};

}  // namespace pb::frontend
