#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "proto/transport/socket.h"

namespace pb::wire {

// A front end's or worker's connection to one broker. It sends heartbeats on each of its sockets, and takes the broker
// to be gone when any of them fails or falls silent. Silent sockets are replaced, as they may never reconnect. Its
// owner uses it on its loop only.
class BrokerLink {
 public:
  struct Options {
    std::string endpoint;
    std::optional<ClientKeys> keys;
    // Only a front end may have several.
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
  // Of the messages given to send().
  std::uint64_t unsent() const { return unsent_; }

 private:
  struct Connection {
    // Null if none could be opened yet.
    std::unique_ptr<Socket> socket;
    // When the broker last spoke on it, or else when it was opened.
    TimePoint last_heard;
    bool working = false;
  };

  void open(std::size_t index);
  void on_incoming(std::size_t index, Incoming incoming);
  // Returns whether the socket took it.
  bool send_on(std::size_t index, const Message& message);
  void on_unsent(std::size_t messages);
  void on_timer();

  Context& context_;
  EventLoop& loop_;
  // The keys are rotated, to try each of the broker's in turn.
  Options options_;
  const Callbacks callbacks_;
  std::vector<Connection> connections_;
  Timer timer_;
  bool up_ = false;
  bool send_failed_ = false;
  bool warned_ = false;
  std::uint64_t malformed_ = 0;
  std::uint64_t unsent_ = 0;
};

}  // namespace pb::wire
