#include "common/infra/runtime/line_writer.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <string_view>
#include <thread>

namespace pb {
namespace {

// Each line is a write of its own, so that processes which share a pipe do not mix their lines.
bool write_whole(int descriptor, std::string_view line) {
  while (!line.empty()) {
    const ssize_t written = ::write(descriptor, line.data(), line.size());
    if (written >= 0) {
      line.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN || errno == EINTR) {
      pollfd room{.fd = descriptor, .events = POLLOUT};
      poll(&room, 1, -1);
    } else {
      return false;
    }
  }
  return true;
}

}  // namespace

LineWriter& LineWriter::start(int descriptor, std::size_t waiting_bytes_max) {
  auto* writer = new LineWriter(descriptor, waiting_bytes_max);
  // The thread inherits this mask, and so takes no signal that another thread waits for.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread([writer] { writer->run(); }).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return *writer;
}

void LineWriter::write(std::string line) {
  const MutexLock lock(mutex_);
  if (bytes_ + line.size() > bytes_max_) {
    ++dropped_;
    return;
  }
  bytes_ += line.size();
  lines_.push_back(std::move(line));
  changed_.notify_all();
}

void LineWriter::run() {
  while (true) {
    std::string line;
    {
      MutexLock lock(mutex_);
      while (lines_.empty()) changed_.wait(lock.native());
      line = std::move(lines_.front());
      lines_.pop_front();
    }
    const bool written = write_whole(descriptor_, line);
    const MutexLock lock(mutex_);
    bytes_ -= line.size();
    dropped_ += written ? 0U : 1U;
    if (bytes_ == 0) changed_.notify_all();
  }
}

void LineWriter::flush(Duration patience) {
  const TimePoint limit = Clock::now() + patience;
  MutexLock lock(mutex_);
  while (bytes_ > 0 && Clock::now() < limit) changed_.wait_until(lock.native(), limit);
}

std::uint64_t LineWriter::dropped() const {
  const MutexLock lock(mutex_);
  return dropped_;
}

}  // namespace pb
