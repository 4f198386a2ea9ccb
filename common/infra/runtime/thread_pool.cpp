#include "common/infra/runtime/thread_pool.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "common/infra/base/limits.h"
#include "common/infra/runtime/log.h"

namespace pb {
namespace {

// Ten thousand threads with the usual 8 MiB would ask for more address space than some hosts grant.
constexpr std::size_t kStackBytes = 2 * kMiB;
constexpr Millis kWatchdogInterval = 50ms;
// The watchdog looks at every thread while it holds the lock, so it looks less often at thousands.
constexpr Duration kWatchdogIntervalPerThread = 100us;

bool runs_cleanly(const std::function<void()>& function) {
  try {
    function();
    return true;
  } catch (const std::exception& error) {
    log::error("a task failed", {{"error", error.what()}});
  } catch (...) {
    log::error("a task failed");
  }
  return false;
}

}  // namespace

thread_local ThreadPool::Thread* ThreadPool::current_ = nullptr;

void ThreadPool::on_start() {
  const MutexLock lock(mutex_);
  running_ = true;
  watchdog_ = std::thread([this] { run_watchdog(); });
  while (threads_.size() < options_.min_threads) {
    Thread* thread = spawn();
    if (thread == nullptr) break;
    idle_.push_back(thread);
  }
}

void ThreadPool::on_stop() {
  {
    const MutexLock lock(mutex_);
    running_ = false;
    for (Thread* thread : idle_) thread->wake.notify_one();
    changed_.notify_one();
  }
  watchdog_.join();
}

bool ThreadPool::submit(Task task) {
  {
    const MutexLock lock(mutex_);
    if (running_ && place(task)) return true;
    ++counts_.rejected;
  }
  if (task.reject) task.reject();
  return false;
}

void ThreadPool::grow_to(const Options& options) {
  const MutexLock lock(mutex_);
  options_.max_threads = std::max(options_.max_threads, options.max_threads);
  options_.queue_length = std::max(options_.queue_length, options.queue_length);
}

bool ThreadPool::place(Task& task) {
  Thread* thread = nullptr;
  if (!idle_.empty()) {
    thread = idle_.back();
    idle_.pop_back();
  } else if (threads_.size() < options_.max_threads) {
    thread = spawn();
  }
  if (thread != nullptr) {
    thread->task = std::move(task);
    thread->wake.notify_one();
    return true;
  }
  if (threads_.empty() || queue_.size() >= options_.queue_length) return false;
  queue_.push_back(std::move(task));
  return true;
}

ThreadPool::Thread* ThreadPool::spawn() {
  Thread& thread = threads_.emplace_back();
  thread.pool = this;
  thread.self = std::prev(threads_.end());
  const auto entry = [](void* argument) -> void* {
    current_ = static_cast<Thread*>(argument);
    current_->pool->work(*current_);
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  const int error = pthread_create(&thread.handle, &attributes, entry, &thread);
  pthread_attr_destroy(&attributes);
  if (error == 0) return &thread;
  threads_.pop_back();
  return nullptr;
}

std::optional<std::function<void()>> ThreadPool::next_task(Thread& thread, std::optional<bool> ran_cleanly) {
  MutexLock lock(mutex_);
  if (ran_cleanly) {
    ++(*ran_cleanly ? counts_.completed : counts_.threw);
    if (queue_.empty()) {
      thread.task.reset();
      idle_.push_back(&thread);
    } else {
      thread.task = std::move(queue_.front());
      queue_.pop_front();
    }
  }
  while (!thread.task && running_) {
    const bool timed_out = thread.wake.wait_for(lock.native(), options_.idle_time) == std::cv_status::timeout;
    if (timed_out && threads_.size() > options_.min_threads) break;
  }
  if (thread.task) return std::move(thread.task->run);
  idle_.erase(std::ranges::find(idle_, &thread));
  retired_.splice(retired_.end(), threads_, thread.self);
  if (threads_.empty()) changed_.notify_one();
  return std::nullopt;
}

void ThreadPool::work(Thread& thread) {
  std::optional<bool> ran_cleanly;
  while (const auto run = next_task(thread, ran_cleanly)) ran_cleanly = runs_cleanly(*run);
}

// Cancels what is overdue and joins what has retired, until the last thread of a stopped pool is gone.
void ThreadPool::run_watchdog() {
  for (bool last_round = false; !last_round;) {
    std::vector<std::function<void()>> hooks;
    std::list<Thread> ended;
    {
      MutexLock lock(mutex_);
      if (running_ || !threads_.empty())
        changed_.wait_for(lock.native(), kWatchdogInterval + kWatchdogIntervalPerThread * std::ssize(threads_));
      last_round = !running_ && threads_.empty();
      const TimePoint now = Clock::now();
      for (Thread& thread : threads_) {
        if (!thread.task || thread.task->due > now) continue;
        thread.task->due = TimePoint::max();
        ++counts_.overtime;
        if (thread.task->cancel) hooks.push_back(std::exchange(thread.task->cancel, nullptr));
      }
      ended.swap(retired_);
    }
    for (const auto& cancel : hooks) runs_cleanly(cancel);
    for (const Thread& thread : ended) pthread_join(thread.handle, nullptr);
  }
}

void ThreadPool::postpone(TimePoint due) {
  const MutexLock lock(mutex_);
  if (current_ != nullptr && current_->task) current_->task->due = due;
}

ThreadPool::Stats& ThreadPool::Stats::operator+=(const Stats& other) {
  threads += other.threads;
  busy += other.busy;
  queued += other.queued;
  completed += other.completed;
  rejected += other.rejected;
  threw += other.threw;
  overtime += other.overtime;
  return *this;
}

ThreadPool::Stats ThreadPool::stats() const {
  const MutexLock lock(mutex_);
  Stats stats = counts_;
  stats.threads = threads_.size();
  stats.busy = threads_.size() - idle_.size();
  stats.queued = queue_.size();
  return stats;
}

}  // namespace pb
