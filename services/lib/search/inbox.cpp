#include "services/lib/search/inbox.h"

#include <utility>

#include "common/infra/base/limits.h"

namespace pb::frontend {
namespace {

// About half a millisecond's work.
constexpr std::size_t kWaitingBytesMax = 24 * kKiB;

}  // namespace

bool Inbox::worth_waking() const {
  return expected_ == 0 || bytes_ > kWaitingBytesMax || (eager_ && !letters_.empty());
}

void Inbox::put(Letter letter) {
  std::unique_lock lock(mutex_);
  bytes_ += letter.outcome.body ? letter.outcome.body->size() : 0;
  letters_.push_back(std::move(letter));
  --expected_;
  const bool wake = worth_waking();
  lock.unlock();
  if (wake) arrived_.notify_one();
}

std::vector<Inbox::Letter> Inbox::take(TimePoint limit) {
  std::unique_lock lock(mutex_);
  arrived_.wait_until(lock, limit, [this] { return worth_waking(); });
  bytes_ = 0;
  return std::exchange(letters_, {});
}

}  // namespace pb::frontend
