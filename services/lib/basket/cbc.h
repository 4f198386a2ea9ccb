#pragma once

#include <functional>

#include "common/domain/basket/program.h"
#include "common/infra/base/time.h"

namespace pb::basket {

// Solves a program with COIN-OR's CBC, and reports each better solution or bound on the way. Values are reported only
// when they are new. CBC may overrun its time, crash or print, and is not thread-safe, so the service calls this only
// in a process of its own.
void solve_with_cbc(const Program& program, Duration time, const std::function<void(const Solution&)>& report);

}  // namespace pb::basket
