#pragma once

#include <csignal>
#include <cstdint>

#include "common/infra/base/time.h"

namespace pb::cli {

// The signals that a service's main thread waits for. Make it before any thread starts, so that none takes them.
class Signals {
 public:
  enum class Request : std::uint8_t { kNone, kStop, kReload };

  // SIGHUP asks for a reload. With `stops_with_terminal`, one that comes from a closing terminal asks to stop.
  explicit Signals(bool stops_with_terminal);

  // It also returns, with kNone, when a child process has ended.
  Request await(TimePoint limit);

 private:
  sigset_t awaited_{};
  bool has_terminal_ = false;
  TimePoint terminal_closed_at_ = TimePoint::min();
};

}  // namespace pb::cli
