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

// A process's ZeroMQ context, with its I/O thread. Any thread may open sockets in it, and it must outlive them.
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

// A ZeroMQ socket that delivers its messages on an event loop, and never blocks. A BrokerService or a BrokerLink owns
// it, and uses it on that loop only. A peer that does not read loses its messages past a limit of bytes.
class Socket {
 public:
  using Receiver = std::function<void(Incoming)>;
  enum class Sent : std::uint8_t { kQueued, kFull, kUnreachable };

  // Why a peer was not let in.
  enum class Refusal : std::uint8_t { kUnlistedKey, kHandshake, kNoDescriptors };
  // `peer` names its key and address, where they are known.
  using Refused = std::function<void(Refusal, std::string_view peer)>;

  // The broker's socket. Throws if it cannot bind. It turns connections away while few descriptors are left.
  static std::unique_ptr<Socket> listen(Context& context, EventLoop& loop, const std::string& endpoint,
                                        const std::optional<BrokerKeys>& keys, Receiver receiver, Refused refused);
  // A front end's or worker's socket. It reconnects by itself, and queues nothing while disconnected.
  // With keys, it expects the first of the broker's. It fails if the process has no descriptor left.
  static Result<std::unique_ptr<Socket>> connect(Context& context, EventLoop& loop, const std::string& endpoint,
                                                 const std::optional<ClientKeys>& keys, Receiver receiver,
                                                 std::function<void()> disconnected);

  class Channel;
  explicit Socket(std::unique_ptr<Channel> channel);
  ~Socket();

  // Only the broker's socket takes a peer. A message of a search may wait for others until the end of the loop's turn.
  Sent send(const Message& message, std::string_view peer = {});
  // `callback` hears of messages that were queued, but could not be sent after their wait. It may not send.
  using Unsent = std::function<void(std::string_view peer, Sent why, std::size_t messages)>;
  void on_batch_unsent(Unsent callback);

 private:
  std::unique_ptr<Channel> channel_;
  // Answers ZeroMQ's question of whom to admit.
  std::unique_ptr<Channel> authenticator_;
  // Hears of each connection that is accepted, or fails its handshake.
  std::unique_ptr<Channel> monitor_;
};

}  // namespace pb::wire
