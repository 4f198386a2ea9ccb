#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "common/infra/runtime/event_loop.h"
#include "proto/messages.h"
#include "proto/transport/keys.h"

namespace pb::wire {

// A process's ZeroMQ context. It must outlive its sockets.
class Context {
 public:
  Context();
  ~Context();

 private:
  friend class Socket;
  struct State;
  std::unique_ptr<State> state_;
};

struct Incoming {
  // On the broker's socket: who sent it, and what its key allows.
  std::string peer;
  Role role = Role::kAny;
  Result<Message> message;
};

// A ZeroMQ socket that delivers its messages on an event loop, and never blocks. Use it on that loop only.
class Socket {
 public:
  using Receiver = std::function<void(Incoming)>;
  enum class Sent : std::uint8_t { kQueued, kFull, kUnreachable };

  // The broker's socket. Throws if it cannot bind.
  static std::unique_ptr<Socket> listen(Context& context, EventLoop& loop, const std::string& endpoint,
                                        const std::optional<BrokerKeys>& keys, Receiver receiver);
  // A front end's or worker's socket. It reconnects by itself, and queues nothing while disconnected.
  static std::unique_ptr<Socket> connect(Context& context, EventLoop& loop, const std::string& endpoint,
                                         const std::optional<ClientKeys>& keys, Receiver receiver,
                                         std::function<void()> disconnected);

  class Channel;
  explicit Socket(std::unique_ptr<Channel> channel);
  ~Socket();

  // Only the broker's socket takes a peer.
  Sent send(const Message& message, std::string_view peer = {});

 private:
  std::unique_ptr<Channel> channel_;
  // Answers ZeroMQ's question of whom to admit.
  std::unique_ptr<Channel> authenticator_;
};

}  // namespace pb::wire
