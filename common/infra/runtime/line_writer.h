#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <string>

#include "common/infra/base/mutex.h"
#include "common/infra/base/time.h"

namespace pb {

// Writes lines to a descriptor on a thread of its own, so that a reader who stops reading blocks nobody. Lines past a
// limit of waiting bytes are dropped and counted. It is thread-safe. It is never destroyed, since its thread may be
// blocked in a write when the process ends.
class LineWriter {
 public:
  static LineWriter& start(int descriptor, std::size_t waiting_bytes_max);

  void write(std::string line);
  // Waits until all is written, or for so long.
  void flush(Duration patience);
  std::uint64_t dropped() const;

 private:
  LineWriter(int descriptor, std::size_t waiting_bytes_max) : descriptor_(descriptor), bytes_max_(waiting_bytes_max) {}
  [[noreturn]] void run();

  const int descriptor_;
  const std::size_t bytes_max_;
  mutable Mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::string> lines_ GUARDED_BY(mutex_);
  // These include the line that is being written.
  std::size_t bytes_ GUARDED_BY(mutex_) = 0;
  std::uint64_t dropped_ GUARDED_BY(mutex_) = 0;
};

}  // namespace pb
