#include "common/infra/http/connection.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace pb::http {
namespace {

// A request that is on its way when the server stops still gets this long to arrive.
constexpr Duration kStopGrace = 300ms;
// For one response, or one event of a stream, to be taken by the client.
constexpr Duration kSendTimeMax = 30s;
constexpr Duration kStoppingSendTimeMax = 5s;
constexpr Duration kLingerTime = 500ms;

bool should_retry() { return errno == EAGAIN || errno == EINTR; }

}  // namespace

// Closing a socket with unread bytes resets it, and the client may then lose the refusal that it was sent.
Connection::~Connection() {
  if (hangs_up_ && !failed_) {
    shutdown(socket_, SHUT_WR);
    read_deadline_ = Clock::now() + kLingerTime;
    while (fill()) continue;
  }
  close(socket_);
}

bool Connection::await_request(Duration patience) {
  read_deadline_ = Clock::now() + patience;
  return is_open() && (has_unread_bytes() || fill());
}

std::size_t Connection::read(char* into, std::size_t size) {
  if (hangs_up_ || (!has_unread_bytes() && !(flush() && fill()))) {
    hangs_up_ = true;
    return 0;
  }
  const std::size_t taken = std::min(size, read_end_ - read_at_);
  std::copy_n(input_.data() + read_at_, taken, into);
  read_at_ += taken;
  return taken;
}

bool Connection::fill() {
  while (wait_for(POLLIN, read_deadline_)) {
    const ssize_t received = recv(socket_, input_.data(), input_.size(), MSG_DONTWAIT);
    if (received < 0 && should_retry()) continue;
    read_at_ = 0;
    read_end_ = static_cast<std::size_t>(std::max<ssize_t>(received, 0));
    return received > 0;
  }
  return false;
}

bool Connection::wait_for(short events, TimePoint deadline) {
  for (;;) {
    const bool is_stopping = stop_deadline_ != TimePoint::max();
    const TimePoint now = Clock::now();
    const TimePoint end =
        is_stopping
            ? std::min(deadline, events == POLLIN ? stop_deadline_ : deadline - kSendTimeMax + kStoppingSendTimeMax)
            : deadline;
    if (now >= end) return false;
    std::array<pollfd, 2> watched = {{{socket_, events, 0}, {stop_event_, POLLIN, 0}}};
    const auto millis = static_cast<int>(std::chrono::ceil<Millis>(end - now).count());
    if (poll(watched.data(), is_stopping ? 1 : 2, millis) < 0 && errno != EINTR) return false;
    if (watched[1].revents != 0) stop_deadline_ = Clock::now() + kStopGrace;
    if (watched[0].revents != 0) return true;
  }
}

bool Connection::write(std::string_view bytes) {
  if (output_.size() + bytes.size() > kBufferBytes) return send(bytes);
  output_ += bytes;
  return !failed_;
}

bool Connection::send(std::string_view more) {
  const TimePoint deadline = Clock::now() + kSendTimeMax;
  std::array<std::string_view, 2> left = {output_, more};
  while (!failed_ && (!left[0].empty() || !left[1].empty())) {
    // NOLINTBEGIN(*-const-cast): an iovec serves both reading and writing.
    std::array<iovec, 2> pieces = {
        {{const_cast<char*>(left[0].data()), left[0].size()}, {const_cast<char*>(left[1].data()), left[1].size()}}};
    // NOLINTEND(*-const-cast)
    const msghdr message{.msg_iov = pieces.data(), .msg_iovlen = pieces.size()};
    const ssize_t sent = sendmsg(socket_, &message, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent < 0) {
      failed_ = !should_retry() || !wait_for(POLLOUT, deadline);
      continue;
    }
    const std::size_t of_first = std::min(static_cast<std::size_t>(sent), left[0].size());
    left[0].remove_prefix(of_first);
    left[1].remove_prefix(static_cast<std::size_t>(sent) - of_first);
  }
  output_.clear();
  return !failed_;
}

}  // namespace pb::http
