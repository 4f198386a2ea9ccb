#include "common/infra/http/client.h"

#include <curl/curl.h>
#include <unistd.h>

#include <future>
#include <list>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "common/infra/http/transfer.h"

namespace pb::http {
namespace {

// libcurl's default follows the transfers under way, and so closes connections between bursts.
constexpr long kIdleConnectionsMax = 4096;

}  // namespace

class Client::Engine {
 public:
  explicit Engine(EventLoop& loop)
      : loop_(loop), timer_(loop, [this] { act(CURL_SOCKET_TIMEOUT, 0); }), multi_(curl_multi_init()) {
    curl_multi_setopt(multi_, CURLMOPT_MAXCONNECTS, kIdleConnectionsMax);
    curl_multi_setopt(multi_, CURLMOPT_SOCKETFUNCTION, &Engine::on_socket);
    curl_multi_setopt(multi_, CURLMOPT_SOCKETDATA, this);
    curl_multi_setopt(multi_, CURLMOPT_TIMERFUNCTION, &Engine::on_timer);
    curl_multi_setopt(multi_, CURLMOPT_TIMERDATA, this);
  }
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  ~Engine() {
    for (const Transfer* transfer : active_) curl_multi_remove_handle(multi_, transfer->handle());
    curl_multi_cleanup(multi_);
  }

  void fetch(Fetch fetch, std::function<void(Fetched)> done) {
    if (spare_.empty()) add_transfer();
    Transfer* transfer = spare_.back();
    spare_.pop_back();
    active_.insert(transfer);
    transfer->prepare(std::move(fetch));
    transfer->done = std::move(done);
    curl_multi_add_handle(multi_, transfer->handle());
  }

  void abort_all() {
    for (Transfer* transfer : std::vector(active_.begin(), active_.end())) end(transfer, CURLE_ABORTED_BY_CALLBACK);
  }

 private:
  // A connection that libcurl keeps between calls. It stays watched meanwhile, which saves two system calls for each.
  struct KeptConnection {
    // One of libcurl's CURL_POLL values.
    int watched_for = CURL_POLL_REMOVE;
    bool is_idle = false;
  };

  void add_transfer() {
    Transfer* transfer = spare_.emplace_back(&transfers_.emplace_back());
    curl_easy_setopt(transfer->handle(), CURLOPT_CLOSESOCKETFUNCTION, &Engine::on_close);
    curl_easy_setopt(transfer->handle(), CURLOPT_CLOSESOCKETDATA, this);
  }

  static int on_socket(CURL* /*easy*/, curl_socket_t socket, int what, Engine* self, void* /*socket_data*/) {
    if (const auto found = self->kept_.find(socket); found != self->kept_.end()) {
      KeptConnection& kept = found->second;
      kept.is_idle = what == CURL_POLL_REMOVE;
      if (kept.is_idle || std::exchange(kept.watched_for, what) == what) return 0;
    } else if (what == CURL_POLL_REMOVE) {
      self->loop_.unwatch_descriptor(socket);
      return 0;
    }
    const EventLoop::Readiness interest{.readable = what != CURL_POLL_OUT, .writable = what != CURL_POLL_IN};
    self->loop_.watch_descriptor(socket, interest,
                                 [self, socket](EventLoop::Readiness ready) { self->on_ready(socket, ready); });
    return 0;
  }

  void on_ready(curl_socket_t socket, EventLoop::Readiness ready) {
    if (const auto found = kept_.find(socket); found != kept_.end() && found->second.is_idle) {
      // Most likely the server has closed it. libcurl finds that out when it next wants the connection.
      found->second.watched_for = CURL_POLL_REMOVE;
      loop_.unwatch_descriptor(socket);
      return;
    }
    act(socket, (ready.readable ? CURL_CSELECT_IN : 0) | (ready.writable ? CURL_CSELECT_OUT : 0));
  }

  static int on_close(Engine* self, curl_socket_t socket) {
    if (self->kept_.erase(socket) > 0) self->loop_.unwatch_descriptor(socket);
    return close(socket);
  }

  // Only a connection that has carried a call is sure to be closed through on_close().
  void note_new_connection(const Transfer& transfer) {
    long opened = 0;
    curl_socket_t socket = CURL_SOCKET_BAD;
    curl_easy_getinfo(transfer.handle(), CURLINFO_NUM_CONNECTS, &opened);
    if (opened > 0) curl_easy_getinfo(transfer.handle(), CURLINFO_ACTIVESOCKET, &socket);
    // Other calls may be sharing it over HTTP/2, so it is idle only once libcurl says so.
    if (socket != CURL_SOCKET_BAD) kept_.try_emplace(socket, KeptConnection());
  }

  static int on_timer(CURLM* /*multi*/, long delay_ms, Engine* self) {
    if (delay_ms < 0) {
      self->timer_.cancel();
    } else {
      self->timer_.set_after(Millis(delay_ms));
    }
    return 0;
  }

  void act(curl_socket_t socket, int events) {
    int count = 0;
    curl_multi_socket_action(multi_, socket, events, &count);
    while (const CURLMsg* message = curl_multi_info_read(multi_, &count)) {
      Transfer* transfer = nullptr;
      curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
      end(transfer, message->data.result);
    }
  }

  void end(Transfer* transfer, CURLcode code) {
    if (code == CURLE_OK) note_new_connection(*transfer);
    curl_multi_remove_handle(multi_, transfer->handle());
    const auto done = std::exchange(transfer->done, nullptr);
    Fetched fetched = transfer->finish(code);
    active_.erase(transfer);
    spare_.push_back(transfer);
    done(std::move(fetched));
  }

  EventLoop& loop_;
  Timer timer_;
  CURLM* multi_;
  std::list<Transfer> transfers_;
  std::vector<Transfer*> spare_;
  std::unordered_set<Transfer*> active_;
  std::unordered_map<curl_socket_t, KeptConnection> kept_;
};

Client::Client(EventLoop& loop) : loop_(loop) {
  [[maybe_unused]] static const CURLcode initialised = curl_global_init(CURL_GLOBAL_DEFAULT);
  engine_ = std::make_unique<Engine>(loop);
}

Client::~Client() = default;

void Client::fetch(Fetch fetch, std::function<void(Fetched)> done) {
  engine_->fetch(std::move(fetch), std::move(done));
}

void Client::abort_all() { engine_->abort_all(); }

Fetched fetch_blocking(Fetch fetch) {
  EventLoop loop;
  Client client(loop);
  std::promise<Fetched> promise;
  client.fetch(std::move(fetch), [&](Fetched fetched) { promise.set_value(std::move(fetched)); });
  loop.start();
  Fetched fetched = promise.get_future().get();
  loop.stop();
  return fetched;
}

std::string_view user_agent() { return "PriceBuster/" PB_VERSION; }

}  // namespace pb::http
