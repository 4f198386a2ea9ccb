#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "proto/transport/socket.h"

namespace pb::wire {

// A front end's or worker's connection to one broker. It sends heartbeats, notices when the broker is gone,
// and replaces sockets that have fallen silent, as those may never reconnect. Use it on its loop only.
class BrokerLink {
 public:
  struct Options {
    std::string endpoint;
    std::optional<ClientKeys> keys;
    std::size_t sockets = 1;
  };

  struct Callbacks {
    std::function<Message()> heartbeat;
    std::function<void(Message)> received;
    // Never called from within send().
    std::function<void()> lost;
  };

  BrokerLink(Context& context, EventLoop& loop, Options options, Callbacks callbacks);

  // Whether the broker has been heard from lately.
  bool up() const { return up_; }
  // Messages with the same `socket` use the same socket, and so keep their order. False if none took it.
  bool send(const Message& message, std::size_t socket = 0);
  // Sends the heartbeat ahead of time, because its content has changed.
  void beat_now() { timer_.set(Clock::now()); }

  std::uint64_t malformed() const { return malformed_; }

 private:
  void open_sockets();
  void on_incoming(Incoming incoming);
  void on_timer();

  Context& context_;
  EventLoop& loop_;
  const Options options_;
  const Callbacks callbacks_;
  std::vector<std::unique_ptr<Socket>> sockets_;
  Timer timer_;
  TimePoint last_heard_;
  bool up_ = false;
  bool send_failed_ = false;
  bool warned_ = false;
  std::uint64_t malformed_ = 0;
};

}  // namespace pb::wire
