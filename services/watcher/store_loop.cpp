#include "services/watcher/store_loop.h"

#include "common/infra/base/backoff.h"
#include "common/infra/runtime/log.h"

namespace pb::watcher {

void StoreLoop::on_start() {
  const MutexLock lock(mutex_);
  stopping_ = false;
  thread_ = std::thread(&StoreLoop::run, this);
}

void StoreLoop::on_stop() {
  {
    const MutexLock lock(mutex_);
    stopping_ = true;
  }
  stopped_.notify_one();
  thread_.join();
}

void StoreLoop::run() {
  Backoff backoff(500ms, 10s);
  for (Duration pause = 0s; rest(pause);) {
    const auto stepped = step_();
    if (stepped) {
      if (backoff.active()) log::info("the store works again", {{"work", work_}});
      backoff.reset();
      pause = *stepped;
    } else {
      if (!backoff.active()) log::error("the store fails", {{"work", work_}, {"error", stepped.error().message}});
      ++failures_;
      pause = backoff.next();
    }
  }
}

bool StoreLoop::rest(Duration time) {
  const TimePoint until = Clock::now() + time;
  MutexLock lock(mutex_);
  while (!stopping_ && Clock::now() < until) stopped_.wait_until(lock.native(), until);
  return !stopping_;
}

}  // namespace pb::watcher
