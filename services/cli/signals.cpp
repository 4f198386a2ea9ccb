#include "services/cli/signals.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

namespace pb::cli {
namespace {

// A shell passes SIGHUP on to its jobs within this time of its terminal closing.
constexpr Duration kHangUpDelay = 2s;

bool can_open_terminal() {
  const int terminal = open("/dev/tty", O_RDONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  if (terminal >= 0) close(terminal);
  return terminal >= 0;
}

}  // namespace

Signals::Signals(bool stops_with_terminal) {
  sigemptyset(&awaited_);
  for (const int signal : {SIGTERM, SIGINT, SIGHUP, SIGCHLD}) sigaddset(&awaited_, signal);
  pthread_sigmask(SIG_BLOCK, &awaited_, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
  const bool runs_under_nohup = std::signal(SIGHUP, SIG_DFL) == SIG_IGN;
  has_terminal_ = stops_with_terminal && !runs_under_nohup && can_open_terminal();
}

Signals::Request Signals::await(TimePoint limit) {
  const auto wait = std::max(limit - Clock::now(), Duration::zero());
  const timespec timeout{wait / 1s, (wait % 1s) / 1ns};
  const int received = sigtimedwait(&awaited_, nullptr, &timeout);
  if (has_terminal_ && !can_open_terminal()) {
    has_terminal_ = false;
    terminal_closed_at_ = Clock::now();
  }
  if (received == SIGHUP) return Clock::now() < terminal_closed_at_ + kHangUpDelay ? Request::kStop : Request::kReload;
  return received == SIGTERM || received == SIGINT ? Request::kStop : Request::kNone;
}

}  // namespace pb::cli
