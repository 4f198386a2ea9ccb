#include "services/lib/search/inbox.h"

#include <utility>

namespace pb::search {

void Inbox::put(Arrival arrival, bool urgent) {
  {
    const MutexLock lock(mutex_);
    bytes_ += arrival.bytes();
    arrivals_.push_back(std::move(arrival));
    if (!urgent && bytes_ <= kWaitingBytesMax) return;
    should_wake_ = true;
  }
  woken_.notify_one();
}

void Inbox::wake() {
  {
    const MutexLock lock(mutex_);
    should_wake_ = true;
  }
  woken_.notify_one();
}

std::vector<Inbox::Arrival> Inbox::take(TimePoint limit) {
  MutexLock lock(mutex_);
  while (!should_wake_ && woken_.wait_until(lock.native(), limit) == std::cv_status::no_timeout) continue;
  should_wake_ = false;
  bytes_ = 0;
  return std::exchange(arrivals_, {});
}

}  // namespace pb::search
