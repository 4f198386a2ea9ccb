#include "proto/transport/broker_link.h"

#include <algorithm>
#include <utility>

#include "common/infra/runtime/log.h"

namespace pb::wire {
namespace {

// While disconnected, so that a new connection is used almost at once.
constexpr Millis kRetryInterval = 20ms;

}  // namespace

BrokerLink::BrokerLink(Context& context, EventLoop& loop, Options options, Callbacks callbacks)
    : context_(context),
      loop_(loop),
      options_(std::move(options)),
      callbacks_(std::move(callbacks)),
      connections_(options_.sockets),
      timer_(loop, [this] { on_timer(); }) {
  for (std::size_t index = 0; index < connections_.size(); ++index) open(index);
  beat_now();
}

// If no socket can be opened, the old one stays, and goes on trying to connect.
void BrokerLink::open(std::size_t index) {
  auto socket = Socket::connect(
      context_, loop_, options_.endpoint, options_.keys,
      [this, index](Incoming incoming) { on_incoming(index, std::move(incoming)); }, [this] { beat_now(); });
  Connection& connection = connections_[index];
  connection.last_heard = Clock::now();
  connection.working = false;
  if (socket) {
    connection.socket = std::move(*socket);
    connection.socket->on_batch_unsent([this](auto /*peer*/, auto /*why*/, std::size_t count) { on_unsent(count); });
  } else {
    log::warning("cannot open a socket", {{"endpoint", options_.endpoint}, {"error", socket.error().message}});
  }
}

bool BrokerLink::send_on(std::size_t index, const Message& message) {
  const auto& socket = connections_[index].socket;
  return socket && socket->send(message) == Socket::Sent::kQueued;
}

bool BrokerLink::send(const Message& message, std::size_t socket) {
  // The first socket works whenever the link is up. Another is used only once it has been answered.
  const std::size_t index = socket % connections_.size();
  if ((index > 0 && connections_[index].working && send_on(index, message)) || send_on(0, message)) return true;
  on_unsent(1);
  return false;
}

void BrokerLink::on_unsent(std::size_t messages) {
  unsent_ += messages;
  send_failed_ = true;
  beat_now();
}

void BrokerLink::on_incoming(std::size_t index, Incoming incoming) {
  connections_[index].last_heard = Clock::now();
  if (!incoming.message) {
    if (++malformed_ == 1) log::warning("dropped a malformed message", {{"error", incoming.message.error().message}});
    return;
  }
  connections_[index].working = true;
  if (index > 0 && std::holds_alternative<Welcome>(*incoming.message)) return;
  if (index == 0 && !std::exchange(up_, true)) {
    log::write(std::exchange(warned_, false) ? log::Level::kInfo : log::Level::kDebug, "reached the broker",
               {{"endpoint", options_.endpoint}});
  }
  callbacks_.received(std::move(*incoming.message));
}

void BrokerLink::on_timer() {
  const auto is_silent = [now = Clock::now()](const Connection& each) { return now - each.last_heard > kSilenceLimit; };
  const bool silent = is_silent(connections_.front());
  if (silent && !up_ && options_.keys) std::ranges::rotate(options_.keys->brokers, options_.keys->brokers.begin() + 1);

  bool lost = std::exchange(send_failed_, false);
  bool all_sent = true;
  for (std::size_t index = 0; index < connections_.size(); ++index) {
    Connection& connection = connections_[index];
    const bool was_working = connection.working;
    if (silent || is_silent(connection)) open(index);
    const bool sent = send_on(index, index == 0 ? callbacks_.heartbeat() : Subscribe{.quiet = true});
    connection.working = connection.working && sent;
    all_sent = all_sent && sent;
    // The replies that were due on it will never come.
    lost = lost || (was_working && !connection.working);
  }
  timer_.set_after(all_sent ? kHeartbeatInterval : kRetryInterval);

  if (!warned_ && (silent || (up_ && lost))) {
    warned_ = true;
    log::warning(up_ ? "lost the broker" : "no answer from the broker; is it running, and are the keys right?",
                 {{"endpoint", options_.endpoint}});
  }
  if (up_ && lost) {
    up_ = false;
    callbacks_.lost();
  }
}

}  // namespace pb::wire
