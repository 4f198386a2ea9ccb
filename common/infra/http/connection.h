#pragma once

#include <array>
#include <string>
#include <string_view>

#include "common/infra/base/time.h"

namespace pb::http {

// One client's socket, with buffers and a limit on the time that a whole request or response may take. It belongs to
// the thread that serves the client, and closes the socket in the end.
class Connection {
 public:
  // `stop_event` becomes readable when the server stops, which cuts every wait for the client short.
  Connection(int socket, int stop_event) : socket_(socket), stop_event_(stop_event) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  // Returns whether a request has begun within `patience`.
  bool await_request(Duration patience);
  // Reading fails from then on, however the client paces its bytes.
  void read_until(TimePoint deadline) { read_deadline_ = deadline; }
  // Returns 0 once the client has left or its time is up.
  std::size_t read(char* into, std::size_t size);
  bool has_unread_bytes() const { return read_at_ < read_end_; }

  // Small pieces wait for flush(), so that a response leaves in one packet. Both return false once sending has failed.
  bool write(std::string_view bytes);
  bool flush() { return send({}); }

  // No more will be read, and the connection ends after this response.
  void hang_up() { hangs_up_ = true; }
  bool is_open() const { return !hangs_up_ && !failed_; }
  int socket() const { return socket_; }

 private:
  static constexpr std::size_t kBufferBytes = 4096;

  bool fill();
  bool wait_for(short events, TimePoint deadline);
  bool send(std::string_view more);

  const int socket_;
  const int stop_event_;
  TimePoint read_deadline_;
  TimePoint stop_deadline_ = TimePoint::max();
  std::array<char, kBufferBytes> input_{};
  std::size_t read_at_ = 0;
  std::size_t read_end_ = 0;
  std::string output_;
  bool hangs_up_ = false;
  bool failed_ = false;
};

}  // namespace pb::http
