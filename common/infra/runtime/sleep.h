#pragma once

#include "common/infra/runtime/event_loop.h"
#include "common/infra/runtime/task.h"

namespace pb {

// Suspends a coroutine that runs on the loop, without blocking the loop.
inline Task<bool> sleep_until(EventLoop& loop, TimePoint time) {
  if (time <= Clock::now()) co_return true;
  Pending<bool> woken;
  // Waking ends this coroutine and its timer, which must not happen inside the timer's own callback.
  Timer timer(loop, [&loop, wake = woken.callback()] { loop.post([wake] { wake(true); }); });
  timer.set(time);
  co_await woken.result();
  co_return true;
}

}  // namespace pb
