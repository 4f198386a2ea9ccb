#pragma once

#include <functional>
#include <memory>

#include "common/infra/base/result.h"
#include "common/infra/http/address.h"
#include "common/infra/http/message.h"
#include "common/infra/runtime/lifecycle.h"
#include "common/infra/runtime/thread_pool.h"

namespace pb::http {

// Serves each connection on a thread of its own pool. Stopping refuses new connections and finishes open requests.
class Server final : public Lifecycle {
 public:
  // Reads the request's body into it, or gives the refusal to send: 413 past `bytes_max`, 408 if it does not arrive.
  using ReadBody = std::function<Result<void, Response>(std::size_t bytes_max)>;
  // A handler that wants the body asks for it, so that nothing is read for a caller who is refused.
  using Handler = std::function<Response(Request&, const ReadBody&)>;

  struct Options {
    HostPort listen;
    ThreadPool::Options threads{.min_threads = 1, .max_threads = 32, .queue_length = 64};
    // For a request's line and headers to arrive, and again for its body.
    Millis read_time = 10s;
    // A handler that takes longer is reported.
    Millis overtime = 1min;
  };

  // The handler is called on many threads at once. Starting throws if the port is in use.
  Server(Options options, Handler handler);
  ~Server() override;

  ThreadPool::Stats pool_stats() const;

 private:
  void on_start() override;
  void on_stop() override;

  class Engine;
  std::unique_ptr<Engine> engine_;
};

// The answer to /healthz. It fails while an event loop of this process is stuck.
Response liveness();

// Serves /healthz and /metrics for a process that has no other HTTP. With `readiness` it also serves /readyz, which
// answers 503 with that function's error.
std::unique_ptr<Server> make_admin_server(HostPort listen, std::function<std::string()> metrics,
                                          std::function<Result<void>()> readiness = {});

}  // namespace pb::http
