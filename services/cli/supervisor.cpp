#include "services/cli/supervisor.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "common/infra/base/text.h"
#include "common/infra/runtime/files.h"
#include "common/infra/runtime/log.h"
#include "services/cli/commands.h"

namespace pb::cli {
namespace {

// A child that ran this long had started well.
constexpr Duration kSettledAfter = 10s;
// Longer than a search or a call takes by default.
constexpr Duration kStopPatience = 65s;

sigset_t signal_set(std::initializer_list<int> members) {
  sigset_t set;
  sigemptyset(&set);
  for (const int member : members) sigaddset(&set, member);
  return set;
}

sigset_t awaited_signals() { return signal_set({SIGTERM, SIGINT, SIGHUP, SIGCHLD}); }

// Returns whether the user asked to stop.
bool await_signal(TimePoint limit) {
  const auto wait = std::max(limit - Clock::now(), Duration::zero());
  const timespec timeout{wait / 1s, (wait % 1s) / 1ns};
  const sigset_t signals = awaited_signals();
  const int received = sigtimedwait(&signals, nullptr, &timeout);
  return received > 0 && received != SIGCHLD;
}

[[noreturn]] void become(const std::string& executable, std::vector<std::string> arguments, pid_t parent) {
  // Ctrl-C must reach the supervisor alone, so that children stop in order.
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(kFailed);
  const sigset_t held = signal_set({SIGTERM, SIGINT, SIGTTOU});
  pthread_sigmask(SIG_SETMASK, &held, nullptr);
  arguments.insert(arguments.begin(), executable);
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  execv(executable.c_str(), pointers.data());
  _exit(kFailed);
}

}  // namespace

void Supervisor::add(int stage, std::string name, std::vector<std::string> arguments) {
  children_.push_back({.stage = stage, .name = std::move(name), .arguments = std::move(arguments)});
}

int Supervisor::run() {
  executable_ = std::filesystem::read_symlink("/proc/self/exe");
  const sigset_t signals = awaited_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGCHLD, SIG_DFL);
  while (!exit_status_) {
    TimePoint wakeup = Clock::now() + 1h;
    for (Child& child : children_) {
      if (child.pid == 0 && child.next_start <= Clock::now()) start(child);
      if (child.pid == 0) wakeup = std::min(wakeup, child.next_start);
    }
    if (await_signal(wakeup)) exit_status_ = kDone;
    reap();
  }
  stop_all();
  return exit_status_.value_or(kDone);
}

void Supervisor::start(Child& child) {
  const pid_t parent = getpid();
  const pid_t pid = fork();
  if (pid == 0) become(executable_, child.arguments, parent);
  if (pid < 0) {
    log::error("cannot start a process", {{"child", child.name}, {"error", last_system_error()}});
    child.next_start = Clock::now() + 1s;
    return;
  }
  child.pid = pid;
  child.started = Clock::now();
  ++child.starts;
  log::debug("started", {{"child", child.name}, {"pid", cat(pid)}});
}

void Supervisor::reap() {
  int status = 0;
  for (pid_t pid = waitpid(-1, &status, WNOHANG); pid > 0; pid = waitpid(-1, &status, WNOHANG)) {
    const auto child = std::ranges::find(children_, pid, &Child::pid);
    if (child != children_.end()) on_exit(*child, status);
  }
}

void Supervisor::on_exit(Child& child, int status) {
  child.pid = 0;
  if (exit_status_) return;
  const bool had_settled = Clock::now() - child.started >= kSettledAfter;
  if (child.starts == 1 && !had_settled && WIFEXITED(status) && WEXITSTATUS(status) != kDone) {
    // It has said why, such as a port in use. Trying again would only bury that.
    log::error("cannot start", {{"child", child.name}});
    exit_status_ = WEXITSTATUS(status) == kWrongUsage ? kWrongUsage : kFailed;
    return;
  }
  if (had_settled) child.backoff.reset();
  const Millis wait = child.backoff.next();
  child.next_start = Clock::now() + wait;
  log::warning("restarting", {{"child", child.name},
                              {"ended_by", WIFSIGNALED(status) ? cat("signal ", WTERMSIG(status))
                                                               : cat("status ", WEXITSTATUS(status))},
                              {"after_ms", cat(wait.count())}});
}

void Supervisor::signal_stage(int stage, int signal) {
  for (const Child& child : children_) {
    if (child.stage == stage && child.pid != 0) kill(child.pid, signal);
  }
}

void Supervisor::stop_all() {
  std::ranges::stable_sort(children_, {}, &Child::stage);
  TimePoint patience = Clock::now() + kStopPatience;
  int signalled = -1;
  for (const Child& child : children_) {
    if (std::exchange(signalled, child.stage) != child.stage) signal_stage(child.stage, SIGTERM);
    while (child.pid != 0) {
      if (Clock::now() >= patience) signal_stage(child.stage, SIGKILL);
      // A second Ctrl-C means now.
      if (await_signal(Clock::now() + 100ms)) patience = Clock::now();
      reap();
    }
  }
}

}  // namespace pb::cli
