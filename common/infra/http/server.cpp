#include "common/infra/http/server.h"

#include <httplib.h>

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/runtime/files.h"
#include "common/infra/runtime/log.h"

namespace pb::http {
namespace {

constexpr std::size_t kRequestsPerConnectionMax = 1'000'000'000;
constexpr std::size_t kDrainedBodyBytesMax = 64 * kKiB;

// How long this thread's connection waited in the pool's queue. Its first request pays for that.
thread_local Duration time_queued{};

class PoolQueue final : public httplib::TaskQueue {
 public:
  PoolQueue(ThreadPool& pool, Millis overtime) : pool_(pool), overtime_(overtime) {}

  bool enqueue(std::function<void()> serve) override {
    const TimePoint accepted = Clock::now();
    return pool_.submit({
        .run =
            [serve = std::move(serve), accepted] {
              time_queued = Clock::now() - accepted;
              serve();
            },
        .cancel = [] { log::warning("a connection has held its thread for too long"); },
        .due = accepted + overtime_,
    });
  }
  void shutdown() override { pool_.stop(); }

 private:
  ThreadPool& pool_;
  Millis overtime_;
};

void copy_into(httplib::Response& out, Response response) {
  out.status = response.status;
  out.set_header("X-Content-Type-Options", "nosniff");
  for (const auto& [name, value] : response.headers) out.set_header(name, value);
  if (!response.stream) {
    out.set_content(std::move(response.body), response.content_type);
    return;
  }
  out.set_chunked_content_provider(
      response.content_type, [stream = std::move(response.stream)](std::size_t, httplib::DataSink& sink) {
        stream([&](std::string_view piece) { return sink.write(piece.data(), piece.size()); });
        sink.done();
        return true;
      });
}

// cpp-httplib 0.43 has open advisories in its chunk parser, so that must not even drain the body.
// A provider that fails is the only way to make it hang up.
void refuse_chunked(httplib::Request& in, httplib::Response& out) {
  in.headers.clear();
  in.method = "GET";
  const Response refusal = problem(400, "a request body is not accepted");
  out.status = refusal.status;
  out.set_content_provider(refusal.body.size(), refusal.content_type,
                           [body = refusal.body](std::size_t, std::size_t, httplib::DataSink& sink) {
                             sink.write(body.data(), body.size());
                             return false;
                           });
}

// For what cpp-httplib refuses by itself.
httplib::Server::HandlerResponse explain_refusal(const httplib::Request& /*in*/, httplib::Response& out) {
  if (out.has_header("Content-Type")) return httplib::Server::HandlerResponse::Unhandled;
  copy_into(out, problem(out.status, "the request is malformed, or one of its lines is longer than 8192 bytes"));
  return httplib::Server::HandlerResponse::Handled;
}

// cpp-httplib tells the client to hang up after any error. Under overload, each refusal would then cost a new
// connection.
void keep_open_after_refusal(const httplib::Request& in, httplib::Response& out) {
  const bool is_refusal = out.status == 429 || out.status == 503;
  if (is_refusal && in.get_header_value("Connection") != "close") out.headers.erase("Connection");
}

}  // namespace

class Server::Engine {
 public:
  Engine(Options options, Handler handler)
      : options_(std::move(options)), handler_(std::move(handler)), pool_(options_.threads) {
    // NOLINTNEXTLINE(*-owning-memory): cpp-httplib takes ownership.
    server_.new_task_queue = [this] { return new PoolQueue(pool_, options_.overtime); };
    server_.set_tcp_nodelay(true);
    server_.set_keep_alive_max_count(kRequestsPerConnectionMax);
    server_.set_payload_max_length(kDrainedBodyBytesMax);
    // The default, SO_REUSEPORT, would let a second server silently share the port.
    server_.set_socket_options([](int socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
    server_.set_error_handler(httplib::Server::HandlerWithResponse(explain_refusal));
    server_.set_post_routing_handler(keep_open_after_refusal);
    server_.set_pre_routing_handler([this](const httplib::Request& in, httplib::Response& out) {
      // The library reads its own request again afterwards, and offers no other way to steer that.
      serve(const_cast<httplib::Request&>(in), out);  // NOLINT(*-const-cast)
      return httplib::Server::HandlerResponse::Handled;
    });
  }

  void start() {
    if (!server_.bind_to_port(options_.listen.host, options_.listen.port)) {
      throw std::runtime_error(cat("cannot listen on ", options_.listen.to_string(), ": ", last_system_error()));
    }
    stopping_ = false;
    pool_.start();
    acceptor_ = std::thread([this] { server_.listen_after_bind(); });
    server_.wait_until_ready();
  }

  void stop() {
    stopping_ = true;
    server_.stop();
    acceptor_.join();
  }

  ThreadPool::Stats pool_stats() const { return pool_.stats(); }

 private:
  void serve(httplib::Request& in, httplib::Response& out) {
    const TimePoint now = Clock::now();
    pool_.postpone(now + options_.overtime);
    in.ranges.clear();
    if (in.has_header("Transfer-Encoding")) {
      refuse_chunked(in, out);
      return;
    }
    copy_into(out, answer({.method = in.method,
                           .path = in.path,
                           .parameters = {in.params.begin(), in.params.end()},
                           .headers = {in.headers.begin(), in.headers.end()},
                           .arrival = now - std::exchange(time_queued, {}),
                           .client_left = in.is_connection_closed}));
    // An idle connection holds a thread, so none is kept when threads run short.
    if (stopping_ || pool_.stats().busy * 5 > options_.threads.max_threads * 4) {
      in.headers.erase("Connection");
      in.set_header("Connection", "close");
    }
  }

  Response answer(const Request& request) const {
    std::size_t header_bytes = 0;
    for (const auto& [name, value] : request.headers) header_bytes += name.size() + value.size();
    if (header_bytes > kHttpHeaderBytesMax) {
      return problem(431, cat("the headers are longer than ", kHttpHeaderBytesMax, " bytes"));
    }
    try {
      return handler_(request);
    } catch (const std::exception& error) {
      log::error("a request failed", {{"path", request.path}, {"error", error.what()}});
      return problem(500, "an internal error; see the log");
    }
  }

  const Options options_;
  const Handler handler_;
  ThreadPool pool_;
  httplib::Server server_;
  std::thread acceptor_;
  std::atomic<bool> stopping_ = false;
};

Server::Server(Options options, Handler handler)
    : engine_(std::make_unique<Engine>(std::move(options), std::move(handler))) {}

Server::~Server() { stop(); }

void Server::on_start() { engine_->start(); }
void Server::on_stop() { engine_->stop(); }
ThreadPool::Stats Server::pool_stats() const { return engine_->pool_stats(); }

std::unique_ptr<Server> make_admin_server(HostPort listen, std::function<std::string()> metrics) {
  return std::make_unique<Server>(Server::Options{.listen = std::move(listen)},
                                  [metrics = std::move(metrics)](const Request& request) -> Response {
                                    if (request.path == "/metrics") return metrics_response(metrics());
                                    if (request.path == "/healthz") return {.body = R"({"status":"ok"})"};
                                    return problem(404, "the routes are /healthz and /metrics");
                                  });
}

}  // namespace pb::http
