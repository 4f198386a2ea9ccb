#pragma once

#include <functional>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "common/config/config.h"
#include "common/infra/base/result.h"
#include "common/infra/runtime/lifecycle.h"

// What passes between `up` and its children, over descriptors that the children inherit.
namespace pb::cli {

// A file in memory that holds the Orders.
inline constexpr int kOrdersDescriptor = 3;
// A socket. For each byte that arrives on it, the child sends its metrics and then a zero byte.
inline constexpr int kMetricsDescriptor = 4;
// The front end alone has this one. It works the other way round: `up` sends the metrics of all its children.
inline constexpr int kAllMetricsDescriptor = 5;

// Children do not read the configuration file, but the text that `up` has accepted. So they all agree on whether a file
// is faulty, and one that is restarted gets the settings that are in force.
struct Orders {
  config::Source source;
  // Why the file as it is now was refused; empty if it was not.
  std::string refusal;
  // The retailers of each group of workers.
  std::vector<std::vector<std::string>> groups;
};

// `up` sends SIGHUP to its children after writing.
Result<void> write_orders(int descriptor, const Orders& orders);
// Waits for a write that is under way. Throws UsageError if the descriptor holds no orders.
Orders read_orders(int descriptor);

// Answers the requests for metrics that arrive on a socket, on a thread of its own. The main thread owns it, and it
// owns the socket.
class MetricsResponder final : public Lifecycle {
 public:
  MetricsResponder(int socket, std::function<std::string()> metrics) : socket_(socket), metrics_(std::move(metrics)) {}
  ~MetricsResponder() override;

 private:
  void on_start() override;
  void on_stop() override;

  const int socket_;
  const std::function<std::string()> metrics_;
  std::thread thread_;
};

// The asking end of a metrics socket, which it owns. One thread at a time may use it.
class MetricsLink {
 public:
  explicit MetricsLink(int socket) : socket_(socket) {}
  MetricsLink(const MetricsLink&) = delete;
  MetricsLink& operator=(const MetricsLink&) = delete;
  ~MetricsLink();

  void ask();
  // The answer to the last request; nothing if the other process is gone or does not answer in time.
  std::optional<std::string> await_answer(TimePoint limit);

 private:
  const int socket_;
  std::size_t unanswered_ = 0;
  std::string received_;
};

}  // namespace pb::cli
