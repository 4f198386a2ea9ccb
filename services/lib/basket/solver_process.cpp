#include "services/lib/basket/solver_process.h"

#include <fcntl.h>
#include <unistd.h>

#include <stdexcept>

#include "common/domain/basket/limits.h"
#include "common/infra/runtime/helper_process.h"
#include "common/infra/runtime/log.h"
#include "common/infra/runtime/memory_file.h"
#include "services/lib/basket/cbc.h"

namespace pb::basket {
namespace {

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

}  // namespace

Solution solve_in_child(const Program& program, TimePoint deadline, const std::function<bool()>& should_stop) {
  Solution solution;
  try {
    const MemoryFile input(encode(program, deadline - Clock::now()));
    std::string unread;
    run_helper({kSolverCommand, input.path(), deadline, should_stop}, [&](std::string_view output) {
      unread += output;
      take_reports(unread, solution);
    });
  } catch (const std::runtime_error& error) {
    log::warning("a basket's solver failed, so the best plan until then stands", {{"error", error.what()}});
  }
  return solution;
}

int serve_solver() {
  limit_this_helper(kSolverBytesMax);
  const std::string input = read_standard_input();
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
