#pragma once

#include <cstdio>
#include <cstdlib>

// Ends the process, in every kind of build, when our own bookkeeping is broken. Nothing that a shop or a client
// sends may reach one.
#define PB_CHECK(invariant) ((invariant) ? void() : ::pb::fail_check(#invariant, __FILE__, __LINE__))

namespace pb {

[[noreturn]] inline void fail_check(const char* invariant, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: this is a bug: %s does not hold\n", file, line, invariant);
  std::abort();
}

}  // namespace pb
