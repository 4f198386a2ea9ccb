#pragma once

#include <functional>
#include <memory>

#include "common/infra/http/address.h"
#include "common/infra/http/message.h"
#include "common/infra/runtime/lifecycle.h"
#include "common/infra/runtime/thread_pool.h"

namespace pb::http {

// Serves each connection on a thread of its own pool. Stopping refuses new connections and finishes open requests.
class Server final : public Lifecycle {
 public:
  using Handler = std::function<Response(const Request&)>;

  struct Options {
    HostPort listen;
    ThreadPool::Options threads{.min_threads = 1, .max_threads = 32, .queue_length = 64};
    // A request that takes longer is reported. It cannot be cancelled: cpp-httplib hides its socket.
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

// Serves /healthz and /metrics for a process that has no other HTTP.
std::unique_ptr<Server> make_admin_server(HostPort listen, std::function<std::string()> metrics);

}  // namespace pb::http
