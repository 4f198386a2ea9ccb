#pragma once

#include <deque>
#include <functional>

#include "services/worker/fetch/call_budget.h"
#include "services/worker/sources/source_runtime.h"

namespace pb::worker {

// Runs the parsing of one retailer's replies on the runtime's pool, but only a few at once, and of the largest only
// one. So costly replies take neither the threads nor the memory of other retailers. The retailer's source owns it,
// and calls it on the runtime's loop.
class ParseQueue {
 public:
  explicit ParseQueue(SourceRuntime& runtime) : runtime_(runtime) {}

  // Throws `timeout` if its turn comes after the call's deadline, and rethrows what `work` threw.
  Task<bool> run(std::size_t reply_bytes, const CallBudget& budget, const SourceRuntime::Work& work);

 private:
  struct Waiting {
    std::size_t weight;
    std::function<void(bool)> start;
  };

  void start_next();

  SourceRuntime& runtime_;
  std::deque<Waiting> waiting_;
  std::size_t running_weight_ = 0;
};

}  // namespace pb::worker
