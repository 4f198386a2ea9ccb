#pragma once

#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace pb {

// Ends the reading of a file from however deep within it. The message is for the file's owner.
struct ReadError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Fills the buffer and returns how much it wrote; 0 at the end. It may throw ReadError.
using Read = std::function<std::size_t(std::span<char>)>;

// The bytes must outlive the result.
Read read_from(std::string_view bytes);

// Bytes that are read once, with a look ahead, by one thread.
class Stream {
 public:
  explicit Stream(Read read) : read_(std::move(read)) {}

  // Up to `bytes` of what comes next; fewer only at the end.
  std::string_view peek(std::size_t bytes);
  void skip(std::size_t bytes) { start_ += bytes; }
  // Reads on from here. The stream must outlive it.
  Read reader();
  std::string rest();
  // The next line with its ending, which is LF, CRLF or CR; empty at the end. Valid until the next call.
  std::string_view line();

 private:
  bool fill();

  Read read_;
  std::string buffer_;
  std::size_t start_ = 0;
};

}  // namespace pb
