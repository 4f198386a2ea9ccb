#pragma once

#include <memory>
#include <optional>
#include <string>

#include "common/config/live.h"
#include "proto/transport/socket.h"
#include "services/broker/broker.h"
#include "services/broker/quota_store.h"
#include "services/broker/refusal_log.h"

namespace pb::broker {

// Where the broker of that index binds. Throws ConfigError for an index out of range,
// or an address beyond loopback without keys.
std::string listen_endpoint(const config::Broker& settings, std::size_t index);

// Runs a Broker on a ZeroMQ socket, on an event loop of its own. The `broker` command owns it. What the messages of one
// turn of the loop cause is sent together at its end. One of several brokers finishes its jobs before it stops.
class BrokerService final : public Lifecycle {
 public:
  // The settings must outlive it.
  BrokerService(const config::Live& settings, std::string endpoint, std::size_t index,
                std::optional<wire::BrokerKeys> keys);
  ~BrokerService() override { stop(); }

  void on_reload();
  // Both are thread-safe.
  std::string metrics();
  Result<void> readiness();

 private:
  void on_start() override;
  void on_stop() override;
  void drain();
  void on_incoming(wire::Incoming incoming);
  void flush();
  void on_unsent(std::string_view peer, wire::Socket::Sent why, std::size_t messages);
  void write_metrics(MetricsPage& page) const;

  const config::Live& live_;
  // As they were at the last reload.
  config::Snapshot settings_;
  const std::string endpoint_;
  const bool is_one_of_several_;
  const std::optional<wire::BrokerKeys> keys_;
  Broker broker_;
  Outbox outbox_;
  QuotaStore store_;
  wire::Context context_;
  EventLoop loop_;
  Timer timer_;
  EventLoop::PollerId flusher_;
  RefusalLog refusals_;
  std::unique_ptr<wire::Socket> socket_;
  std::uint64_t malformed_ = 0;
  std::uint64_t peer_full_ = 0;
  std::uint64_t peer_gone_ = 0;
};

}  // namespace pb::broker
