#include "proto/transport/broker_link.h"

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
      timer_(loop, [this] { on_timer(); }) {
  open_sockets();
  beat_now();
}

void BrokerLink::open_sockets() {
  sockets_.clear();
  while (sockets_.size() < options_.sockets) {
    sockets_.push_back(Socket::connect(
        context_, loop_, options_.endpoint, options_.keys,
        [this](Incoming incoming) { on_incoming(std::move(incoming)); }, [this] { beat_now(); }));
  }
  last_heard_ = Clock::now();
}

bool BrokerLink::send(const Message& message, std::size_t socket) {
  for (std::size_t tried = 0; tried < sockets_.size(); ++tried) {
    if (sockets_[(socket + tried) % sockets_.size()]->send(message) == Socket::Sent::kQueued) return true;
  }
  send_failed_ = true;
  beat_now();
  return false;
}

void BrokerLink::on_incoming(Incoming incoming) {
  last_heard_ = Clock::now();
  if (!incoming.message) {
    if (++malformed_ == 1) log::warning("dropped a malformed message", {{"error", incoming.message.error().message}});
    return;
  }
  if (!up_)
    log::write(warned_ ? log::Level::kInfo : log::Level::kDebug, "reached the broker",
               {{"endpoint", options_.endpoint}});
  up_ = true;
  warned_ = false;
  callbacks_.received(std::move(*incoming.message));
}

void BrokerLink::on_timer() {
  const bool silent = Clock::now() - last_heard_ > kSilenceLimit;
  if (silent) open_sockets();
  const bool sent = sockets_.front()->send(callbacks_.heartbeat()) == Socket::Sent::kQueued;
  timer_.set_after(sent ? kHeartbeatInterval : kRetryInterval);

  const bool lost = std::exchange(send_failed_, false) || !sent || silent;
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
