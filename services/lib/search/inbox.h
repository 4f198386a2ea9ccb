#pragma once

#include <condition_variable>
#include <mutex>
#include <vector>

#include "proto/messages.h"

namespace pb::search {

// Carries one search's replies from the socket thread to the thread that serves its client.
class Inbox {
 public:
  struct ReceivedReply {
    std::size_t retailer = 0;
    wire::Outcome outcome;
    TimePoint received;
  };

  // Waking a thread costs more than judging a small reply. So unless `eager`, small ones wait for the last.
  Inbox(std::size_t expected, bool eager) : expected_(expected), eager_(eager) { replies_.reserve(expected); }

  void put(ReceivedReply reply);
  // Waits until there is enough to do, or until `limit`.
  std::vector<ReceivedReply> take(TimePoint limit);

 private:
  bool worth_waking() const;

  std::mutex mutex_;
  std::condition_variable arrived_;
  std::vector<ReceivedReply> replies_;
  std::size_t bytes_ = 0;
  std::size_t expected_;
  const bool eager_;
};

}  // namespace pb::search
