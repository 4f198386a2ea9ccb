#include "services/lib/basket/solver_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>
#include <system_error>

#include "common/domain/basket/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/runtime/log.h"
#include "services/lib/basket/cbc.h"
#include "services/lib/basket/memory_file.h"

namespace pb::basket {
namespace {

constexpr Millis kStopCheckInterval = 50ms;
// Searches on the same machine go first.
constexpr int kSolverNiceness = 5;

// Both ends are the same program, so numbers and structs pass as their bytes.
template <typename T>
void append_bytes(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <typename T>
void append_bytes(std::string& bytes, const std::vector<T>& values) {
  append_bytes(bytes, values.size());
  if (!values.empty()) bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

// These return false if the bytes end too soon.
template <typename T>
bool take_bytes(std::string_view& bytes, T& value) {
  if (bytes.size() < sizeof value) return false;
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  bytes.remove_prefix(sizeof value);
  return true;
}

template <typename T>
bool take_bytes(std::string_view& bytes, std::vector<T>& values) {
  std::size_t count = 0;
  if (!take_bytes(bytes, count) || bytes.size() / sizeof(T) < count) return false;
  values.resize(count);
  for (T& value : values) take_bytes(bytes, value);
  return true;
}

// Returns false at the end.
bool read_more(int descriptor, std::string& bytes) {
  std::array<char, 32 * kKiB> piece{};
  const ssize_t count = read(descriptor, piece.data(), piece.size());
  if (count > 0) bytes.append(piece.data(), static_cast<std::size_t>(count));
  return count > 0 || (count < 0 && errno == EINTR);
}

// Takes the whole reports off the front of `bytes`.
void take_reports(std::string& bytes, Solution& solution) {
  std::string_view rest = bytes;
  for (Solution report;; report = {}) {
    std::string_view next = rest;
    if (!take_bytes(next, report.bound) || !take_bytes(next, report.proven) || !take_bytes(next, report.values)) break;
    if (report.values.empty()) report.values = std::move(solution.values);
    solution = std::move(report);
    rest = next;
  }
  bytes.erase(0, bytes.size() - rest.size());
}

// A running solver. It is killed when this is destroyed, or when the thread that started it ends.
class SolverChild {
 public:
  SolverChild(const std::string& input_path, int output) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input_path.c_str(), O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    std::string name = "pricebuster";
    std::string command = kSolverCommand;
    const std::array<char*, 3> arguments = {name.data(), command.data(), nullptr};
    const int error = posix_spawn(&pid_, "/proc/self/exe", &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start a process");
  }
  SolverChild(const SolverChild&) = delete;
  SolverChild& operator=(const SolverChild&) = delete;
  ~SolverChild() {
    if (pid_ == 0) return;
    kill(pid_, SIGKILL);
    wait();
  }

  // Returns its status as waitpid() gives it.
  int wait() {
    int status = 0;
    while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
    }
    pid_ = 0;
    return status;
  }

 private:
  pid_t pid_ = 0;
};

std::string encode(const Program& program, Duration time) {
  std::string bytes;
  append_bytes(bytes, time);
  append_bytes(bytes, program.known_cost);
  append_bytes(bytes, program.least_saving);
  append_bytes(bytes, program.columns);
  append_bytes(bytes, program.rows);
  append_bytes(bytes, program.terms);
  return bytes;
}

void run_child(const Program& program, TimePoint deadline, const std::function<bool()>& should_stop,
               Solution& solution) {
  const MemoryFile input(encode(program, deadline - Clock::now()));
  std::array<int, 2> ends = {-1, -1};
  const Descriptor from_child(pipe2(ends.data(), O_CLOEXEC) == 0 ? ends[0] : -1);
  Descriptor to_parent(ends[1]);
  SolverChild child(input.path(), to_parent.number());
  to_parent.close();
  std::string unread;
  while (Clock::now() < deadline && !should_stop()) {
    pollfd waiting{from_child.number(), POLLIN, 0};
    const Millis patience =
        std::clamp(std::chrono::ceil<Millis>(deadline - Clock::now()), Millis(0), kStopCheckInterval);
    if (poll(&waiting, 1, static_cast<int>(patience.count())) <= 0) continue;
    if (read_more(from_child.number(), unread)) {
      take_reports(unread, solution);
      continue;
    }
    if (const int status = child.wait(); status != 0) {
      throw std::runtime_error(WIFSIGNALED(status) ? cat("it ended by signal ", WTERMSIG(status))
                                                   : cat("it ended with status ", WEXITSTATUS(status)));
    }
    return;
  }
}

// The cap counts from what the process has mapped already, which under a sanitizer is terabytes.
void limit_this_process() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + kSolverNiceness);
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlim_t bytes = pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE)) + kSolverBytesMax;
  const rlimit memory{bytes, bytes};
  setrlimit(RLIMIT_AS, &memory);
  const rlimit no_dump{0, 0};
  setrlimit(RLIMIT_CORE, &no_dump);
  // If the machine or container runs out of memory first, the kernel is to kill this process and not the front end.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
}

}  // namespace

Solution solve_in_child(const Program& program, TimePoint deadline, const std::function<bool()>& should_stop) {
  Solution solution;
  try {
    run_child(program, deadline, should_stop, solution);
  } catch (const std::runtime_error& error) {
    log::warning("a basket's solver failed, so the best plan until then stands", {{"error", error.what()}});
  }
  return solution;
}

int serve_solver() {
  limit_this_process();
  std::string input;
  while (read_more(STDIN_FILENO, input)) {
  }
  std::string_view bytes = input;
  Duration time{};
  Program program;
  if (!take_bytes(bytes, time) || !take_bytes(bytes, program.known_cost) || !take_bytes(bytes, program.least_saving) ||
      !take_bytes(bytes, program.columns) || !take_bytes(bytes, program.rows) || !take_bytes(bytes, program.terms)) {
    throw std::runtime_error("this command is only for the front end's own use");
  }
  // CBC prints to standard output.
  const Descriptor output(dup(STDOUT_FILENO));
  dup2(Descriptor(open("/dev/null", O_WRONLY | O_CLOEXEC)).number(), STDOUT_FILENO);
  solve_with_cbc(program, time, [&](const Solution& solution) {
    std::string report;
    append_bytes(report, solution.bound);
    append_bytes(report, solution.proven);
    append_bytes(report, solution.values);
    if (!write_all(output.number(), report)) _exit(1);
  });
  return 0;
}

}  // namespace pb::basket
