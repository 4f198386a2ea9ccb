#pragma once

#include <condition_variable>
#include <vector>

#include "common/infra/base/limits.h"
#include "common/infra/base/mutex.h"
#include "proto/messages.h"

namespace pb::search {

// Carries replies from the broker client's thread to the one thread that runs a group of searches. Waking a thread
// costs more than judging a small reply, so replies that are not urgent wait for company.
class Inbox {
 public:
  // The most that may wait without waking the thread. It is about half a millisecond's work.
  static constexpr std::size_t kWaitingBytesMax = 24 * kKiB;

  struct Arrival {
    std::size_t search = 0;
    std::size_t retailer = 0;
    wire::Outcome outcome;
    TimePoint received;

    std::size_t bytes() const { return outcome.body ? outcome.body->size() : 0; }
  };

  void put(Arrival arrival, bool urgent);
  // Ends the wait of take() although no reply has come.
  void wake();
  // Waits until there is enough to do, or until `limit`.
  std::vector<Arrival> take(TimePoint limit);

 private:
  Mutex mutex_;
  std::condition_variable woken_;
  std::vector<Arrival> arrivals_ GUARDED_BY(mutex_);
  std::size_t bytes_ GUARDED_BY(mutex_) = 0;
  bool should_wake_ GUARDED_BY(mutex_) = false;
};

}  // namespace pb::search
