#include "services/worker/sources/parse_queue.h"

#include <algorithm>
#include <thread>

#include "services/worker/reading/source_error.h"

namespace pb::worker {

Task<bool> ParseQueue::run(std::size_t reply_bytes, const CallBudget& budget, const SourceRuntime::Work& work) {
  static const std::size_t at_once_max = std::max(std::thread::hardware_concurrency() / 2, 2U);
  const std::size_t weight = std::clamp(reply_bytes, kReplyBytesMax / at_once_max, kReplyBytesMax);
  Pending<bool> turn;
  waiting_.push_back({weight, turn.callback()});
  start_next();
  co_await turn.result();
  std::exception_ptr error;
  try {
    if (budget.deadline && Clock::now() >= *budget.deadline)
      throw SourceError("its replies took longer to read than its `timeout_ms` allows", Status::kTimeout);
    co_await runtime_.run_blocking(work);
  } catch (...) {
    error = std::current_exception();
  }
  running_weight_ -= weight;
  start_next();
  if (error) std::rethrow_exception(error);
  co_return true;
}

void ParseQueue::start_next() {
  while (!waiting_.empty() && running_weight_ + waiting_.front().weight <= kReplyBytesMax) {
    const Waiting next = std::move(waiting_.front());
    waiting_.pop_front();
    running_weight_ += next.weight;
    next.start(true);
  }
}

}  // namespace pb::worker
