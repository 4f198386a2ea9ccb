#include "common/infra/base/hash.h"

#include <atomic>
#include <random>

namespace pb {

std::string to_hex(std::uint64_t value) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text(16, '0');
  for (auto digit = text.rbegin(); value != 0; ++digit, value >>= 4U) *digit = kDigits[value & 15U];
  return text;
}

std::string unique_id() {
  static std::atomic<std::uint64_t> next = [] {
    std::random_device device;
    return (std::uint64_t{device()} << 32U) | device();
  }();
  // An odd step visits every value once.
  return to_hex(next.fetch_add(0x9e3779b97f4a7c15, std::memory_order_relaxed));
}

}  // namespace pb
