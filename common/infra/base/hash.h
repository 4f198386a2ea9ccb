#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pb {

// The same on every machine and in every release: derived ids and the choice of a home broker depend on it.
// FNV-1a, then SplitMix64's finaliser so that every bit is usable.
constexpr std::uint64_t stable_hash(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  hash = (hash ^ (hash >> 30U)) * 0xbf58476d1ce4e5b9;
  hash = (hash ^ (hash >> 27U)) * 0x94d049bb133111eb;
  return hash ^ (hash >> 31U);
}

// Sixteen lower-case digits.
std::string to_hex(std::uint64_t value);

// Sixteen hex digits that no other call or process is likely to return. Not a secret.
std::string unique_id();

}  // namespace pb
