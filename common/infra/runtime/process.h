#pragma once

#include <cstddef>

#include "common/infra/runtime/lifecycle.h"

namespace pb {

// Keeps SIGTERM and SIGINT for run_until_signalled(), and ignores SIGPIPE. Call before any thread starts.
void hold_stop_signals();

// Starts `service`, waits for SIGTERM or SIGINT, and stops it.
void run_until_signalled(Lifecycle& service);

// Raises the limit on open files as far as allowed, and warns if that is below `needed`. Returns the limit.
std::size_t raise_open_file_limit(std::size_t needed);

// Prepares the kernel for so many threads that sleep at once. Call before any thread starts.
void expect_threads(std::size_t count);

// Lets this process's threads finish their turn before one that they woke runs, so that on a busy machine messages pass
// in batches. Call before any thread starts.
void prefer_batches();

}  // namespace pb
