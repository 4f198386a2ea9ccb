#include "common/infra/runtime/event_loop.h"

#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <latch>
#include <memory>
#include <span>
#include <stdexcept>

#include "common/infra/runtime/files.h"

namespace pb {
namespace {

// Every loop of this process.
struct LoopRegistry {
  Mutex mutex;
  std::vector<const EventLoop*> loops GUARDED_BY(mutex);
};

LoopRegistry& loop_registry() {
  static LoopRegistry registry;
  return registry;
}

}  // namespace

EventLoop::EventLoop() : epoll_(epoll_create1(EPOLL_CLOEXEC)), wakeup_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (epoll_ < 0 || wakeup_ < 0) throw std::runtime_error("cannot make an event loop: " + last_system_error());
  watch_descriptor(wakeup_, {.readable = true}, [this](Readiness) { run_posted(); });
  LoopRegistry& registry = loop_registry();
  const MutexLock lock(registry.mutex);
  registry.loops.push_back(this);
}

EventLoop::~EventLoop() {
  stop();
  close(wakeup_);
  close(epoll_);
  LoopRegistry& registry = loop_registry();
  const MutexLock lock(registry.mutex);
  std::erase(registry.loops, this);
}

Duration EventLoop::longest_turn() {
  const TimePoint now = Clock::now();
  TimePoint earliest = now;
  LoopRegistry& registry = loop_registry();
  const MutexLock lock(registry.mutex);
  for (const EventLoop* loop : registry.loops) earliest = std::min(earliest, loop->turn_started_.load());
  return now - earliest;
}

void EventLoop::on_start() {
  running_ = true;
  thread_ = std::thread([this] { run(); });
}

void EventLoop::on_stop() {
  post([this] { running_ = false; });
  thread_.join();
}

void EventLoop::post(Callback callback) {
  bool was_empty = false;
  {
    const MutexLock lock(posted_mutex_);
    was_empty = posted_.empty();
    posted_.push_back(std::move(callback));
  }
  if (was_empty) eventfd_write(wakeup_, 1);
}

void EventLoop::call(const Callback& callback) {
  if (!thread_.joinable()) {
    callback();
    return;
  }
  const auto done = std::make_shared<std::latch>(1);
  post([&callback, done] {
    callback();
    done->count_down();
  });
  done->wait();
}

void EventLoop::watch_descriptor(int descriptor, Readiness interest, std::function<void(Readiness)> callback) {
  epoll_event event{};
  event.events = (interest.readable ? EPOLLIN : 0U) | (interest.writable ? EPOLLOUT : 0U);
  event.data.fd = descriptor;
  const bool is_new = descriptors_.insert_or_assign(descriptor, std::move(callback)).second;
  epoll_ctl(epoll_, is_new ? EPOLL_CTL_ADD : EPOLL_CTL_MOD, descriptor, &event);
}

void EventLoop::unwatch_descriptor(int descriptor) {
  if (descriptors_.erase(descriptor) > 0) epoll_ctl(epoll_, EPOLL_CTL_DEL, descriptor, nullptr);
}

EventLoop::PollerId EventLoop::add_poller(Poller poller) { return pollers_.insert(pollers_.end(), std::move(poller)); }

void EventLoop::run() {
  turn_started_ = Clock::now();
  while (running_) {
    run_timers();
    wait(run_pollers());
  }
  turn_started_ = TimePoint::max();
}

bool EventLoop::run_pollers() {
  pollers_.remove_if([](const Poller& poller) { return !poller; });
  skip_wait_ = false;
  bool more = false;
  for (const Poller& poller : pollers_) more = (poller && poller()) || more;
  return more || skip_wait_;
}

void EventLoop::run_timers() {
  const TimePoint now = Clock::now();
  while (!timers_.empty() && timers_.begin()->first < now) {
    Timer* timer = timers_.begin()->second;
    timer->cancel();
    const Callback callback = timer->callback_;  // The timer may not survive its callback.
    callback();
  }
}

void EventLoop::run_posted() {
  eventfd_t ignored = 0;
  eventfd_read(wakeup_, &ignored);
  std::vector<Callback> callbacks;
  {
    const MutexLock lock(posted_mutex_);
    callbacks.swap(posted_);
  }
  for (const Callback& callback : callbacks) callback();
}

void EventLoop::wait(bool at_once) {
  Duration patience = at_once ? Duration::zero() : Duration(1min);
  if (!timers_.empty()) patience = std::clamp(timers_.begin()->first - Clock::now(), Duration::zero(), patience);
  std::array<epoll_event, 256> events;  // NOLINT(*-member-init): the kernel fills it.
  turn_started_.store(TimePoint::max(), std::memory_order_relaxed);
  const int count =
      epoll_wait(epoll_, events.data(), events.size(), static_cast<int>(std::chrono::ceil<Millis>(patience).count()));
  turn_started_.store(Clock::now(), std::memory_order_relaxed);
  for (const epoll_event& event : std::span(events).first(static_cast<std::size_t>(std::max(count, 0)))) {
    const auto descriptor = descriptors_.find(event.data.fd);
    if (descriptor == descriptors_.end()) continue;
    const auto callback = descriptor->second;  // It may unwatch itself.
    callback({.readable = (event.events & ~EPOLLOUT) != 0, .writable = (event.events & EPOLLOUT) != 0});
  }
}

void Timer::set(TimePoint when) {
  if (is_set_ && entry_->first == when) return;
  cancel();
  entry_ = loop_.timers_.emplace(when, this);
  is_set_ = true;
}

void Timer::cancel() {
  if (is_set_) loop_.timers_.erase(entry_);
  is_set_ = false;
}

}  // namespace pb
