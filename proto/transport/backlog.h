#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <unordered_map>

#include "proto/codec.h"

namespace pb::wire {

// Bounds the bytes that wait inside ZeroMQ for each of a broker's peers; ZeroMQ itself only counts messages. A body
// that waits for a peer many times is in memory once, and counts once. A Socket owns it, and uses it on its loop.
class Backlog {
 public:
  struct Limits {
    std::size_t peer_bytes = 0;
    // Past this, only peers with less than `healthy_bytes` waiting get more.
    std::size_t total_bytes = 0;
    std::size_t healthy_bytes = 0;
  };
  // Its bytes count until its last copy is gone, which may happen on any thread.
  using Charge = std::shared_ptr<const void>;

  explicit Backlog(const Limits& limits) : limits_(limits) {}

  // Null if the peer has too much waiting. The charge keeps the body alive.
  Charge admit(const std::string& peer, const Frames& frames);

 private:
  using Counter = std::shared_ptr<std::atomic<std::size_t>>;
  struct Account {
    Counter bytes = std::make_shared<std::atomic<std::size_t>>(0);
    std::unordered_map<const std::string*, std::weak_ptr<const void>> bodies;
  };
  class Hold;

  void sweep();

  Limits limits_;
  Counter total_ = std::make_shared<std::atomic<std::size_t>>(0);
  std::unordered_map<std::string, Account> accounts_;
  std::size_t admits_until_sweep_ = 0;
};

}  // namespace pb::wire
