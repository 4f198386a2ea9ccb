#pragma once

#include <pthread.h>

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <optional>
#include <thread>

#include "common/infra/base/mutex.h"
#include "common/infra/base/time.h"
#include "common/infra/runtime/lifecycle.h"

namespace pb {

// Runs blocking tasks. A task waits in the queue only when the maximum of threads are all at work.
// Stopping runs what is queued, then joins every thread. Its owner starts and stops it; the rest is thread-safe.
class ThreadPool final : public Lifecycle {
 public:
  struct Options {
    std::size_t min_threads = 1;
    std::size_t max_threads = 1;
    std::size_t queue_length = 0;
    // After this long without work, a thread above the minimum retires.
    Millis idle_time = 30s;
  };

  struct Task {
    std::function<void()> run;
    // Called by submit() in place of `run` when the task does not fit.
    std::function<void()> reject;
    // Called once by the watchdog when `run` is still going at `due`. `run` may end meanwhile.
    std::function<void()> cancel;
    TimePoint due = TimePoint::max();
  };

  struct Stats {
    std::size_t threads = 0;
    std::size_t busy = 0;
    std::size_t queued = 0;
    std::uint64_t completed = 0;
    std::uint64_t rejected = 0;
    std::uint64_t threw = 0;
    std::uint64_t overtime = 0;

    Stats& operator+=(const Stats& other);
  };

  explicit ThreadPool(const Options& options) : options_(options) {}
  ~ThreadPool() override { stop(); }

  // Returns whether the task will run. Thread-safe.
  bool submit(Task task);
  Stats stats() const;
  // Raises the maximum of threads and the length of the queue to those of `options`, where they are lower.
  void grow_to(const Options& options);

  // From within a task: moves its due time.
  void postpone(TimePoint due);

 private:
  struct Thread {
    ThreadPool* pool = nullptr;
    pthread_t handle{};
    std::list<Thread>::iterator self;
    std::condition_variable wake;
    // Guarded by the pool's mutex.
    std::optional<Task> task;
  };

  void on_start() override;
  void on_stop() override;

  bool place(Task& task) REQUIRES(mutex_);
  Thread* spawn() REQUIRES(mutex_);
  // Counts how the thread's last task ended, if it had one, and waits for the next. Nothing once the thread has
  // retired.
  std::optional<std::function<void()>> next_task(Thread& thread, std::optional<bool> ran_cleanly);

  void work(Thread& thread);
  void run_watchdog();

  static thread_local Thread* current_;

  mutable Mutex mutex_;
  Options options_ GUARDED_BY(mutex_);
  std::condition_variable changed_;
  std::list<Thread> threads_ GUARDED_BY(mutex_);
  std::list<Thread> retired_ GUARDED_BY(mutex_);
  // The last to fall idle is the first to be used, so that the others can retire.
  std::deque<Thread*> idle_ GUARDED_BY(mutex_);
  std::deque<Task> queue_ GUARDED_BY(mutex_);
  std::thread watchdog_;
  Stats counts_ GUARDED_BY(mutex_);
  bool running_ GUARDED_BY(mutex_) = false;
};

}  // namespace pb
