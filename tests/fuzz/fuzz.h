#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace pb {

// Each fuzzer defines this.
void fuzz(std::string_view input);

inline void require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace pb

// NOLINTNEXTLINE(misc-definitions-in-headers): a fuzzer is one source file.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  pb::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
