#include "common/infra/runtime/process.h"

#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <algorithm>
#include <bit>
#include <csignal>

#include "common/infra/base/text.h"
#include "common/infra/runtime/log.h"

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

// Since Linux 6.16 a process has a futex table of its own, sized by its cores. With thousands of sleepers in 16
// buckets, every wake-up walks a long list. Older kernels refuse the call, and do not need it.
void expect_threads(std::size_t count) {
  constexpr int kFutexHash = 78;
  constexpr unsigned long kSetSlots = 1;
  prctl(kFutexHash, kSetSlots, std::bit_ceil(std::max<unsigned long>(count, 16)), 0UL, 0UL);
}

void prefer_batches() {
  const sched_param no_priority{};
  sched_setscheduler(0, SCHED_BATCH, &no_priority);
}

std::size_t raise_open_file_limit(std::size_t needed) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  if (setrlimit(RLIMIT_NOFILE, &raised) == 0) limit = raised;
  if (limit.rlim_cur < needed) {
    log::warning("the open-file limit is too low for these settings; raise it with ulimit -n or LimitNOFILE",
                 {{"limit", cat(limit.rlim_cur)}, {"needed", cat(needed)}});
  }
  return limit.rlim_cur;
}

}  // namespace pb
