#pragma once

#include <cstddef>

#include "common/runtime/lifecycle.h"

namespace pb {

// Keeps SIGTERM and SIGINT for run_until_signalled(), and ignores SIGPIPE. Call before any thread starts.
void hold_stop_signals();

// Starts `service`, waits for SIGTERM or SIGINT, and stops it.
void run_until_signalled(Lifecycle& service);

// Raises the limit on open files as far as allowed, and warns if that is below `needed`.
void raise_open_file_limit(std::size_t needed);

}  // namespace pb
