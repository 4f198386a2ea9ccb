#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "common/infra/base/time.h"

// Runs a hidden command of this same program as a child process. That suits a library which may crash, hang or take too
// much memory, because a child can be killed and its memory can be capped.
namespace pb {

struct HelperJob {
  std::string command;
  // The file that becomes its standard input.
  std::string input_path;
  TimePoint deadline;
  std::function<bool()> should_stop = [] { return false; };
};

// Gives `take` the helper's standard output as it arrives. Returns false if the helper had to be killed, at the
// deadline or soon after `should_stop` said so. Throws std::runtime_error if it cannot be started, or fails.
bool run_helper(const HelperJob& job, const std::function<void(std::string_view)>& take);

// The helper's first step. It may then allocate `bytes_max`, gives way to other processes, and ends with its parent.
void limit_this_helper(std::size_t bytes_max);
std::string read_standard_input();

// Both ends are the same program, so numbers and structs pass as their bytes.
template <typename T>
void append_bytes(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <typename T>
void append_bytes(std::string& bytes, const std::vector<T>& values) {
  append_bytes(bytes, values.size());
  if (!values.empty()) bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

inline void append_bytes(std::string& bytes, const std::string& text) {
  append_bytes(bytes, text.size());
  bytes += text;
}

// These return false if the bytes end too soon.
template <typename T>
bool take_bytes(std::string_view& bytes, T& value) {
  if (bytes.size() < sizeof value) return false;
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  bytes.remove_prefix(sizeof value);
  return true;
}

template <typename T>
bool take_bytes(std::string_view& bytes, std::vector<T>& values) {
  std::size_t count = 0;
  if (!take_bytes(bytes, count) || bytes.size() / sizeof(T) < count) return false;
  values.resize(count);
  for (T& value : values) take_bytes(bytes, value);
  return true;
}

inline bool take_bytes(std::string_view& bytes, std::string& text) {
  std::size_t size = 0;
  if (!take_bytes(bytes, size) || bytes.size() < size) return false;
  text = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return true;
}

}  // namespace pb
