#include "common/infra/http/server.h"

#include <httplib.h>
#include <sys/eventfd.h>

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/http/connection.h"
#include "common/infra/runtime/event_loop.h"
#include "common/infra/runtime/files.h"
#include "common/infra/runtime/log.h"

namespace pb::http {
namespace {

constexpr std::size_t kRequestsPerConnectionMax = 1'000'000'000;
constexpr Seconds kKeepAliveTime = 5s;

// How long this thread's connection waited in the pool's queue. Its first request pays for that.
thread_local Duration time_queued{};
// The connection that this thread serves, which cpp-httplib does not pass to its handlers.
thread_local Connection* current_connection = nullptr;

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
  out.set_chunked_content_provider(response.content_type,
                                   [stream = std::move(response.stream)](std::size_t, httplib::DataSink& sink) {
                                     stream([&](std::string_view piece) {
                                       return sink.write(piece.data(), piece.size()) && current_connection->flush();
                                     });
                                     sink.done();
                                     return true;
                                   });
}

// Lets cpp-httplib parse and write on a Connection.
class ConnectionStream final : public httplib::Stream {
 public:
  explicit ConnectionStream(Connection& connection) : connection_(connection) {}

  bool is_readable() const override { return connection_.has_unread_bytes(); }
  bool wait_readable() const override { return connection_.is_open(); }
  bool wait_writable() const override { return true; }
  ssize_t read(char* into, std::size_t size) override {
    const std::size_t count = connection_.read(into, size);
    return count == 0 ? -1 : static_cast<ssize_t>(count);
  }
  ssize_t write(const char* bytes, std::size_t size) override {
    return connection_.write({bytes, size}) ? static_cast<ssize_t>(size) : -1;
  }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  socket_t socket() const override { return connection_.socket(); }
  time_t duration() const override { return 0; }

 private:
  Connection& connection_;
};

// cpp-httplib limits only the time between two bytes, so a client that trickles would hold its thread for ever.
class TimedServer final : public httplib::Server {
 public:
  explicit TimedServer(Millis read_time) : read_time_(read_time) {}
  TimedServer(const TimedServer&) = delete;
  TimedServer& operator=(const TimedServer&) = delete;
  ~TimedServer() override { close(stop_event_); }

  void set_stopping(bool stopping) const {
    eventfd_t count = 0;
    stopping ? eventfd_write(stop_event_, 1) : eventfd_read(stop_event_, &count);
  }

 private:
  bool process_and_close_socket(socket_t socket) override {
    Connection connection(socket, stop_event_);
    ConnectionStream stream(connection);
    current_connection = &connection;
    for (bool closed = false; !closed && connection.await_request(kKeepAliveTime);) {
      connection.read_until(Clock::now() + read_time_);
      closed = !process_request(stream, "", 0, "", 0, false, closed, nullptr) || closed;
      connection.flush();
    }
    current_connection = nullptr;
    return true;
  }

  const Millis read_time_;
  const int stop_event_ = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
};

Result<void, Response> read_body(std::string& body, std::size_t length, std::size_t bytes_max, Millis read_time) {
  if (length > bytes_max) return problem(413, cat("the body is longer than ", bytes_max, " bytes"));
  current_connection->read_until(Clock::now() + read_time);
  std::array<char, 4 * kKiB> piece{};
  while (body.size() < length) {
    const std::size_t count = current_connection->read(piece.data(), std::min(piece.size(), length - body.size()));
    if (count == 0) return problem(408, cat("the body did not arrive within ", read_time.count(), " ms"));
    body.append(piece.data(), count);
  }
  return {};
}

// Nothing unless the headers state one plain length, or none. cpp-httplib 0.43 has open advisories in its chunk
// parser, so that must never see a body.
std::optional<std::size_t> body_length(const httplib::Request& in) {
  if (in.has_header("Transfer-Encoding") || in.get_header_value_count("Content-Length") > 1) return std::nullopt;
  const auto length = parse_integer(in.get_header_value("Content-Length", "0"));
  return length && *length >= 0 ? std::optional(static_cast<std::size_t>(*length)) : std::nullopt;
}

// For what cpp-httplib refuses by itself.
httplib::Server::HandlerResponse explain_refusal(const httplib::Request& /*in*/, httplib::Response& out) {
  if (out.has_header("Content-Type")) return httplib::Server::HandlerResponse::Unhandled;
  copy_into(out,
            problem(out.status, "the request is malformed or too slow, or one of its lines is longer than 8192 bytes"));
  current_connection->hang_up();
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
      : options_(std::move(options)),
        handler_(std::move(handler)),
        pool_(options_.threads),
        server_(options_.read_time) {
    // NOLINTNEXTLINE(*-owning-memory): cpp-httplib takes ownership.
    server_.new_task_queue = [this] { return new PoolQueue(pool_, options_.overtime); };
    server_.set_tcp_nodelay(true);
    server_.set_keep_alive_max_count(kRequestsPerConnectionMax);
    server_.set_keep_alive_timeout(kKeepAliveTime.count());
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
    server_.set_stopping(false);
    pool_.start();
    acceptor_ = std::thread([this] { server_.listen_after_bind(); });
    server_.wait_until_ready();
  }

  void stop() {
    stopping_ = true;
    server_.set_stopping(true);
    server_.stop();
    acceptor_.join();
  }

  ThreadPool::Stats pool_stats() const { return pool_.stats(); }

 private:
  void serve(httplib::Request& in, httplib::Response& out) {
    const TimePoint now = Clock::now();
    pool_.postpone(now + options_.overtime);
    in.ranges.clear();
    Request request{.method = in.method,
                    .path = in.path,
                    .parameters = {in.params.begin(), in.params.end()},
                    .headers = {in.headers.begin(), in.headers.end()},
                    .arrival = now - std::exchange(time_queued, {}),
                    .client_left = in.is_connection_closed};
    const auto length = body_length(in);
    copy_into(out, length ? answer(request, *length) : problem(400, "a body needs a plain Content-Length"));
    // What is left of a body would be taken for the next request.
    if (length != request.body.size()) current_connection->hang_up();
    if (length != 0U || (in.method != "GET" && in.method != "HEAD")) {
      // This keeps the library from reading the body itself.
      in.headers.erase("Transfer-Encoding");
      in.headers.erase("Content-Length");
      if (in.method != "HEAD") in.method = "GET";
    }
    // An idle connection holds a thread, so none is kept when threads run short.
    if (!current_connection->is_open() || stopping_ || pool_.stats().busy * 5 > options_.threads.max_threads * 4) {
      in.headers.erase("Connection");
      in.set_header("Connection", "close");
      current_connection->hang_up();
    }
  }

  Response answer(Request& request, std::size_t body_bytes) const {
    std::size_t header_bytes = 0;
    for (const auto& [name, value] : request.headers) header_bytes += name.size() + value.size();
    if (header_bytes > kHttpHeaderBytesMax) {
      return problem(431, cat("the headers are longer than ", kHttpHeaderBytesMax, " bytes"));
    }
    try {
      return handler_(request, [&](std::size_t bytes_max) {
        return read_body(request.body, body_bytes, std::min(bytes_max, kHttpBodyBytesMax), options_.read_time);
      });
    } catch (const std::exception& error) {
      log::error("a request failed", {{"path", request.path}, {"error", error.what()}});
      return problem(500, "an internal error; see the log");
    }
  }

  const Options options_;
  const Handler handler_;
  ThreadPool pool_;
  TimedServer server_;
  std::thread acceptor_;
  std::atomic<bool> stopping_ = false;
};

Server::Server(Options options, Handler handler)
    : engine_(std::make_unique<Engine>(std::move(options), std::move(handler))) {}

Server::~Server() { stop(); }

void Server::on_start() { engine_->start(); }
void Server::on_stop() { engine_->stop(); }
ThreadPool::Stats Server::pool_stats() const { return engine_->pool_stats(); }

Response liveness() {
  if (EventLoop::any_stuck()) return problem(503, "an event loop of this process is stuck");
  return {.body = R"({"status":"ok"})"};
}

std::unique_ptr<Server> make_admin_server(HostPort listen, std::function<std::string()> metrics,
                                          std::function<Result<void>()> readiness) {
  return std::make_unique<Server>(Server::Options{.listen = std::move(listen)},
                                  [metrics = std::move(metrics), readiness = std::move(readiness)](
                                      const Request& request, const Server::ReadBody& /*read_body*/) -> Response {
                                    if (request.path == "/metrics") return metrics_response(metrics());
                                    if (request.path == "/healthz") return liveness();
                                    if (request.path == "/readyz" && readiness) {
                                      const Result<void> ready = readiness();
                                      return ready ? liveness() : problem(503, ready.error().message);
                                    }
                                    return problem(404, readiness ? "the routes are /healthz, /readyz and /metrics"
                                                                  : "the routes are /healthz and /metrics");
                                  });
}

}  // namespace pb::http
