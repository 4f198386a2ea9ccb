#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <string_view>

#include "common/infra/base/result.h"
#include "common/infra/runtime/event_loop.h"

namespace pb::worker {

// A headless Chromium without a network, and the pipe that carries DevTools messages to and from it. It can be started
// again after it has ended. The Browser owns it, and calls it on the loop.
class ChromiumProcess {
 public:
  struct Callbacks {
    std::function<void(std::string_view message)> received;
    // It ended by itself, or was given up.
    std::function<void(const std::string& why)> ended;
  };

  ChromiumProcess(EventLoop& loop, Callbacks callbacks) : loop_(loop), callbacks_(std::move(callbacks)) {}
  ChromiumProcess(const ChromiumProcess&) = delete;
  ChromiumProcess& operator=(const ChromiumProcess&) = delete;
  ~ChromiumProcess() { stop(); }

  // Does nothing while it runs.
  Result<void> start();
  bool is_running() const { return pid_ != 0; }
  // A message to a process that has ended is dropped.
  void send(std::string_view message);
  // Kills it, and reports that it ended.
  void give_up(const std::string& why);

 private:
  void stop();
  void watch();
  void read_messages();
  void write_some();
  std::string last_complaint() const;

  EventLoop& loop_;
  const Callbacks callbacks_;
  pid_t pid_ = 0;
  int socket_ = -1;
  // Holds its profile and its log.
  std::string folder_;
  std::string unread_;
  std::string unsent_;
  std::size_t sent_ = 0;
  bool has_answered_ = false;
};

}  // namespace pb::worker
