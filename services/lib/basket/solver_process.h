#pragma once

#include <functional>

#include "common/domain/basket/program.h"
#include "common/infra/base/time.h"

// Runs the solver in a child process, which is this same program. So it can be killed at the deadline, its memory can
// be capped, and its crash loses only what it had not yet reported.
namespace pb::basket {

// The command under which the program must call serve_solver().
inline constexpr const char* kSolverCommand = "solve-basket";

// Returns by `deadline`, or soon after `should_stop` says so, with all that the child has reported until then.
Solution solve_in_child(const Program& program, TimePoint deadline, const std::function<bool()>& should_stop);

// The child's side. It reads a program on standard input and writes its reports to standard output. Returns the exit
// status.
int serve_solver();

}  // namespace pb::basket
