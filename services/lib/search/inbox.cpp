#include "services/lib/search/inbox.h"

#include <utility>

#include "common/infra/base/limits.h"

namespace pb::search {
namespace {

// About half a millisecond's work.
constexpr std::size_t kWaitingBytesMax = 24 * kKiB;

}  // namespace

bool Inbox::worth_waking() const {
  return expected_ == 0 || bytes_ > kWaitingBytesMax || (eager_ && !replies_.empty());
}

void Inbox::put(ReceivedReply reply) {
  std::unique_lock lock(mutex_);
  bytes_ += reply.outcome.body ? reply.outcome.body->size() : 0;
  replies_.push_back(std::move(reply));
  --expected_;
  const bool wake = worth_waking();
  lock.unlock();
  if (wake) arrived_.notify_one();
}

std::vector<Inbox::ReceivedReply> Inbox::take(TimePoint limit) {
  std::unique_lock lock(mutex_);
  arrived_.wait_until(lock, limit, [this] { return worth_waking(); });
  bytes_ = 0;
  return std::exchange(replies_, {});
}

}  // namespace pb::search
