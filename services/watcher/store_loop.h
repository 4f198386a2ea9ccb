#pragma once

#include <atomic>
#include <condition_variable>
#include <thread>

#include "common/infra/runtime/lifecycle.h"
#include "services/lib/store/store.h"

namespace pb::watcher {

// A thread that repeats one step of work on the store. It backs off while the store fails, and logs once that it
// has begun to fail and once that it works again. Its owner starts and stops it.
class StoreLoop final : public Lifecycle {
 public:
  // Gives how long to rest before the next step.
  using Step = std::function<Result<Duration, store::StoreError>()>;

  // `work` names it in the log.
  StoreLoop(std::string work, Step step) : work_(std::move(work)), step_(std::move(step)) {}
  ~StoreLoop() override { stop(); }

  // Any thread may ask.
  std::uint64_t failures() const { return failures_; }

 private:
  void on_start() override;
  void on_stop() override;
  void run();
  // Returns false once it must stop.
  bool rest(Duration time);

  const std::string work_;
  const Step step_;
  std::atomic<std::uint64_t> failures_ = 0;
  Mutex mutex_;
  std::condition_variable stopped_;
  bool stopping_ GUARDED_BY(mutex_) = false;
  std::thread thread_;
};

}  // namespace pb::watcher
