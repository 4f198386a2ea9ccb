#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <thread>
#include <unordered_map>
#include <vector>

#include "common/infra/base/mutex.h"
#include "common/infra/base/time.h"
#include "common/infra/runtime/lifecycle.h"

namespace pb {

// One thread that waits on descriptors and timers, and runs their callbacks. The service that it drives owns it.
// While it is started, other threads may use only post() and call(). Callbacks must not block.
class EventLoop final : public Lifecycle {
 public:
  using Callback = std::function<void()>;
  struct Readiness {
    bool readable = false;
    bool writable = false;
  };
  // Runs before every wait, and returns true if it has more to do at once.
  using Poller = std::function<bool()>;
  using PollerId = std::list<Poller>::iterator;

  EventLoop();
  ~EventLoop() override;

  // How long the current turn of the slowest loop in this process has lasted. Thread-safe.
  static Duration longest_turn();
  // Whether a loop has been in one turn for so long that the process should be restarted.
  static bool any_stuck() { return longest_turn() > 10s; }

  void post(Callback callback);
  // Runs `callback` on the loop and waits for it; runs it directly if the loop is stopped.
  void call(const Callback& callback);

  // Watching again replaces the earlier interest.
  void watch_descriptor(int descriptor, Readiness interest, std::function<void(Readiness)> callback);
  void unwatch_descriptor(int descriptor);

  PollerId add_poller(Poller poller);
  // Safe from within a poller.
  static void remove_poller(PollerId poller) { *poller = nullptr; }
  // Gives every poller another turn before the loop sleeps.
  void skip_next_wait() { skip_wait_ = true; }

 private:
  friend class Timer;

  void on_start() override;
  void on_stop() override;
  void run();
  bool run_pollers();
  void run_timers();
  void run_posted();
  void wait(bool at_once);

  int epoll_ = -1;
  int wakeup_ = -1;
  std::thread thread_;
  bool running_ = false;
  bool skip_wait_ = false;
  std::unordered_map<int, std::function<void(Readiness)>> descriptors_;
  std::multimap<TimePoint, class Timer*> timers_;
  std::list<Poller> pollers_;
  // The far future while the loop sleeps or is stopped.
  std::atomic<TimePoint> turn_started_ = TimePoint::max();
  Mutex posted_mutex_;
  std::vector<Callback> posted_ GUARDED_BY(posted_mutex_);
};

// Fires once for each time that it is set, on its loop, where alone it may be used. It may be set again, or destroyed,
// from its own callback.
class Timer {
 public:
  Timer(EventLoop& loop, EventLoop::Callback callback) : loop_(loop), callback_(std::move(callback)) {}
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer() { cancel(); }

  void set(TimePoint when);
  void set_after(Duration delay) { set(Clock::now() + delay); }
  void cancel();

 private:
  friend class EventLoop;

  EventLoop& loop_;
  EventLoop::Callback callback_;
  std::multimap<TimePoint, Timer*>::iterator entry_;
  bool is_set_ = false;
};

}  // namespace pb
