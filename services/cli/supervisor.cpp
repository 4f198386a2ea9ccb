#include "services/cli/supervisor.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>

#include "common/infra/base/text.h"
#include "common/infra/runtime/files.h"
#include "common/infra/runtime/log.h"
#include "services/cli/commands.h"
#include "services/cli/merged_metrics.h"
#include "services/cli/reloader.h"

namespace pb::cli {
namespace {

// A child that ran this long had started well.
constexpr Duration kSettledAfter = 10s;
// Longer than a search or a call takes by default.
constexpr Duration kStopPatience = 65s;
// Longer than a worker goes on serving a retailer that was removed.
constexpr Duration kUnwantedLinger = 7s;
constexpr Duration kScrapePatience = 3s;

// Both are -1 if it fails.
std::array<int, 2> socket_pair() {
  std::array<int, 2> ends = {-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  return ends;
}

// Runs in the new process, before anything else. It inherits the supervisor's blocked signals, and `descriptors` under
// the numbers from kOrdersDescriptor on.
[[noreturn]] void become(const std::vector<char*>& command, pid_t parent, std::span<int> descriptors) {
  // Ctrl-C must reach the supervisor alone, so that children stop in order.
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(kFailed);
  sigset_t background_output;
  sigemptyset(&background_output);
  sigaddset(&background_output, SIGTTOU);
  pthread_sigmask(SIG_BLOCK, &background_output, nullptr);
  // One may have another's number, so all are first copied above them.
  for (int& descriptor : descriptors) descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, kAllMetricsDescriptor + 1);
  for (int number = kOrdersDescriptor; const int descriptor : descriptors) {
    if (dup2(descriptor, number++) < 0) _exit(kFailed);
  }
  execv(command.front(), command.data());
  _exit(kFailed);
}

}  // namespace

Supervisor::Supervisor(Signals& signals)
    : signals_(signals),
      executable_(std::filesystem::read_symlink("/proc/self/exe")),
      orders_(memfd_create("pricebuster-orders", MFD_CLOEXEC)) {}

Supervisor::~Supervisor() { close(orders_); }

Result<void> Supervisor::direct(const Orders& orders, std::vector<Job> jobs) {
  if (Result<void> written = write_orders(orders_, orders); !written) return written;
  for (Child& child : children_) {
    if (child.pid != 0) kill(child.pid, SIGHUP);
    if (!child.stop_at) child.stop_at = Clock::now() + kUnwantedLinger;
  }
  for (Job& job : jobs) {
    auto child = std::ranges::find(children_, job.id, [](const Child& each) { return each.job.id; });
    if (child == children_.end()) child = children_.insert(child, {.is_essential = !is_running_});
    child->job = std::move(job);
    child->stop_at.reset();
  }
  return {};
}

int Supervisor::run(const Look& look) {
  is_running_ = true;
  while (!exit_status_) {
    tend(Clock::now());
    const Signals::Request request = signals_.await(Clock::now() + Reloader::kLookInterval / 2);
    if (request == Signals::Request::kStop) exit_status_ = kDone;
    reap();
    if (!exit_status_) look(request == Signals::Request::kReload);
  }
  stop_all();
  return exit_status_.value_or(kDone);
}

void Supervisor::tend(TimePoint now) {
  std::erase_if(children_, [&](const Child& child) {
    if (child.pid != 0 || !child.stop_at) return false;
    const MutexLock lock(scraped_mutex_);
    scraped_.erase(child.job.id);
    return true;
  });
  for (Child& child : children_) {
    if (child.pid == 0) {
      if (child.next_start <= now) start(child);
    } else if (child.stop_at && *child.stop_at <= now && !std::exchange(child.was_told_to_stop, true)) {
      kill(child.pid, SIGTERM);
    }
  }
}

void Supervisor::start(Child& child) {
  std::vector<std::string> words = child.job.arguments;
  words.insert(words.begin(), executable_);
  words.emplace_back("--supervised");
  std::vector<char*> command;
  command.reserve(words.size() + 1);
  for (std::string& word : words) command.push_back(word.data());
  command.push_back(nullptr);

  const auto [own_end, child_end] = socket_pair();
  auto link = std::make_shared<MetricsLink>(own_end);
  std::vector<int> descriptors = {orders_, child_end};
  if (child.job.serves_all_metrics) {
    const auto [answering, asking] = socket_pair();
    all_metrics_.emplace(answering, [this] { return metrics(); }).start();
    descriptors.push_back(asking);
  }
  const pid_t parent = getpid();
  const pid_t pid = has(descriptors, -1) ? -1 : fork();
  if (pid == 0) become(command, parent, descriptors);
  if (pid < 0) log::error("cannot start a process", {{"child", child.job.name}, {"error", last_system_error()}});
  for (const int socket : std::span(descriptors).subspan(1)) close(socket);
  if (pid < 0) {
    child.next_start = Clock::now() + 1s;
    return;
  }
  child.pid = pid;
  child.started = Clock::now();
  log::debug("started", {{"child", child.job.name}, {"pid", cat(pid)}});
  const MutexLock lock(scraped_mutex_);
  Scraped& scraped = scraped_[child.job.id];
  scraped.is_labelled = !child.job.serves_all_metrics;
  if (std::exchange(scraped.link, std::move(link))) ++scraped.restarts;
}

std::string Supervisor::metrics() {
  const MutexLock scraping(scrape_mutex_);
  std::map<std::string, Scraped> children;
  {
    const MutexLock lock(scraped_mutex_);
    children = scraped_;
  }
  for (const auto& [id, child] : children) child.link->ask();
  const TimePoint limit = Clock::now() + kScrapePatience;
  MergedMetrics merged;
  MetricsPage own;
  for (const auto& [id, child] : children) {
    const std::optional<std::string> page = child.link->await_answer(limit);
    if (page) merged.add(*page, child.is_labelled ? id : "");
    own.gauge({"child_up", "1 while that child of `up` answers."}, page ? 1 : 0, {{"child", id}});
    own.counter({"child_restarts_total", "Times that `up` has restarted that child."}, child.restarts, {{"child", id}});
  }
  merged.add(own.render(), "up");
  return merged.render();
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
  if (exit_status_ || std::exchange(child.was_told_to_stop, false) || child.stop_at) return;
  const bool had_settled = Clock::now() - child.started >= kSettledAfter;
  if (std::exchange(child.is_essential, false) && !had_settled && WIFEXITED(status) && WEXITSTATUS(status) != kDone) {
    // It has said why, such as a port in use. Trying again would only bury that.
    log::error("cannot start", {{"child", child.job.name}});
    exit_status_ = WEXITSTATUS(status) == kWrongUsage ? kWrongUsage : kFailed;
    return;
  }
  if (had_settled) child.backoff.reset();
  const Millis wait = child.backoff.next();
  child.next_start = Clock::now() + wait;
  log::warning("restarting", {{"child", child.job.name},
                              {"ended_by", WIFSIGNALED(status) ? cat("signal ", WTERMSIG(status))
                                                               : cat("status ", WEXITSTATUS(status))},
                              {"after_ms", cat(wait.count())}});
}

void Supervisor::signal_stage(int stage, int signal) {
  for (const Child& child : children_) {
    if (child.job.stage == stage && child.pid != 0) kill(child.pid, signal);
  }
}

void Supervisor::stop_all() {
  std::ranges::stable_sort(children_, {}, [](const Child& child) { return child.job.stage; });
  TimePoint patience = Clock::now() + kStopPatience;
  int signalled = -1;
  for (const Child& child : children_) {
    if (std::exchange(signalled, child.job.stage) != child.job.stage) signal_stage(child.job.stage, SIGTERM);
    while (child.pid != 0) {
      if (Clock::now() >= patience) signal_stage(child.job.stage, SIGKILL);
      // A second Ctrl-C means now.
      if (signals_.await(Clock::now() + 100ms) == Signals::Request::kStop) patience = Clock::now();
      reap();
    }
  }
}

}  // namespace pb::cli
