#include "common/infra/runtime/helper_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>
#include <system_error>

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/runtime/memory_file.h"

namespace pb {
namespace {

constexpr Millis kStopCheckInterval = 50ms;
// Searches on the same machine go first.
constexpr int kHelperNiceness = 5;

// Returns false at the end.
bool read_more(int descriptor, std::string& bytes) {
  std::array<char, 32 * kKiB> piece{};
  const ssize_t count = read(descriptor, piece.data(), piece.size());
  if (count > 0) bytes.append(piece.data(), static_cast<std::size_t>(count));
  return count > 0 || (count < 0 && errno == EINTR);
}

// A running helper. It is killed when this is destroyed, or when the thread that started it ends.
class HelperChild {
 public:
  HelperChild(const HelperJob& job, int output) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, job.input_path.c_str(), O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    std::string name = "pricebuster";
    std::string command = job.command;
    const std::array<char*, 3> arguments = {name.data(), command.data(), nullptr};
    const int error = posix_spawn(&pid_, "/proc/self/exe", &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start a process");
  }
  HelperChild(const HelperChild&) = delete;
  HelperChild& operator=(const HelperChild&) = delete;
  ~HelperChild() {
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

}  // namespace

bool run_helper(const HelperJob& job, const std::function<void(std::string_view)>& take) {
  std::array<int, 2> ends = {-1, -1};
  const Descriptor from_child(pipe2(ends.data(), O_CLOEXEC) == 0 ? ends[0] : -1);
  Descriptor to_parent(ends[1]);
  HelperChild child(job, to_parent.number());
  to_parent.close();
  while (Clock::now() < job.deadline && !job.should_stop()) {
    pollfd waiting{from_child.number(), POLLIN, 0};
    const Millis patience =
        std::clamp(std::chrono::ceil<Millis>(job.deadline - Clock::now()), Millis(0), kStopCheckInterval);
    if (poll(&waiting, 1, static_cast<int>(patience.count())) <= 0) continue;
    if (std::string output; read_more(from_child.number(), output)) {
      take(output);
      continue;
    }
    if (const int status = child.wait(); status != 0) {
      throw std::runtime_error(WIFSIGNALED(status) ? cat("it ended by signal ", WTERMSIG(status))
                                                   : cat("it ended with status ", WEXITSTATUS(status)));
    }
    return true;
  }
  return false;
}

// The cap counts from what the process has mapped already, which under a sanitizer is terabytes.
void limit_this_helper(std::size_t bytes_max) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + kHelperNiceness);
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlim_t bytes = pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE)) + bytes_max;
  const rlimit memory{bytes, bytes};
  setrlimit(RLIMIT_AS, &memory);
  const rlimit no_dump{0, 0};
  setrlimit(RLIMIT_CORE, &no_dump);
  // If the machine or container runs out of memory first, the kernel is to kill this process and not its parent.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
}

std::string read_standard_input() {
  std::string input;
  while (read_more(STDIN_FILENO, input)) {
  }
  return input;
}

}  // namespace pb
