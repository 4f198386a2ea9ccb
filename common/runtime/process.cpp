#include "common/runtime/process.h"

#include <sys/resource.h>

#include <csignal>

#include "common/base/text.h"
#include "common/runtime/log.h"

namespace pb {
namespace {

sigset_t stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  return signals;
}

}  // namespace

void hold_stop_signals() {
  const sigset_t signals = stop_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
}

void run_until_signalled(Lifecycle& service) {
  service.start();
  const sigset_t signals = stop_signals();
  int received = 0;
  sigwait(&signals, &received);
  log::debug("stopping");
  service.stop();
}

void raise_open_file_limit(std::size_t needed) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  if (setrlimit(RLIMIT_NOFILE, &raised) == 0) limit = raised;
  if (limit.rlim_cur < needed) {
    log::warning("the open-file limit is too low for these settings; raise it with ulimit -n or LimitNOFILE",
                 {{"limit", cat(limit.rlim_cur)}, {"needed", cat(needed)}});
  }
}

}  // namespace pb
