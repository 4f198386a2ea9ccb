#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "common/infra/base/backoff.h"

namespace pb::cli {

// Keeps copies of this executable running, and restarts those that end. The `up` command owns it. Use it on the main
// thread of a process that has no other thread but the log's.
class Supervisor {
 public:
  // Children stop in the order of their stages, each stage once the last has exited.
  void add(int stage, std::string name, std::vector<std::string> arguments);
  // Until SIGTERM, SIGINT or SIGHUP, or until a child cannot start at all. Returns the exit status.
  int run();

 private:
  struct Child {
    int stage = 0;
    std::string name;
    std::vector<std::string> arguments;
    pid_t pid = 0;
    int starts = 0;
    TimePoint started;
    TimePoint next_start;
    Backoff backoff{100ms, 30s};
  };

  void start(Child& child);
  void reap();
  void on_exit(Child& child, int status);
  void stop_all();
  void signal_stage(int stage, int signal);

  std::string executable_;
  std::vector<Child> children_;
  // Set once stopping has begun.
  std::optional<int> exit_status_;
};

}  // namespace pb::cli
