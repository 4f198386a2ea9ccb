#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "common/infra/base/time.h"
#include "common/infra/runtime/task.h"

namespace pb::worker {

// A value that many jobs need and that lasts a while, such as a token. One job fetches it and the others wait.
template <typename T>
class SharedFetch {
 public:
  struct Fresh {
    T value;
    Duration lifetime;
  };
  using Fetcher = std::function<Task<Fresh>()>;

  Task<T> get(const Fetcher& fetcher) {
    std::exception_ptr error;
    if (fetching_) {
      Pending<std::exception_ptr> fetched;
      waiters_.push_back(fetched.callback());
      error = co_await fetched.result();
    } else if (Clock::now() >= expires_) {
      fetching_ = true;
      try {
        Fresh fresh = co_await fetcher();
        value_ = std::move(fresh.value);
        expires_ = Clock::now() + fresh.lifetime;
      } catch (...) {
        error = std::current_exception();
      }
      fetching_ = false;
      for (const auto& waiter : std::exchange(waiters_, {})) waiter(error);
    }
    if (error) std::rethrow_exception(error);
    co_return value_;
  }

  // The last one fetched, even if it has expired.
  const T& last() const { return value_; }
  void expire() { expires_ = TimePoint::min(); }

 private:
  T value_{};
  TimePoint expires_ = TimePoint::min();
  bool fetching_ = false;
  std::vector<std::function<void(std::exception_ptr)>> waiters_;
};

}  // namespace pb::worker
