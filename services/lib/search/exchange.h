#pragma once

#include <atomic>

#include "common/config/config.h"
#include "common/infra/runtime/metrics.h"
#include "proto/transport/broker_link.h"
#include "services/lib/search/switchboard.h"

namespace pb::frontend {

// Runs a Switchboard on sockets to every broker, on a thread of its own. All of it is thread-safe.
class Exchange final : public Lifecycle {
 public:
  Exchange(const config::Config& settings, std::optional<wire::ClientKeys> keys);
  ~Exchange() override { stop(); }

  std::string next_search_id();
  // The search's `deliver` runs on the exchange's thread.
  void open(Switchboard::Search search);
  void close(std::string id);
  std::shared_ptr<const Roster> roster() const;
  void write_metrics(MetricsPage& page);

 private:
  void on_start() override;
  void on_stop() override;
  void on_message(std::size_t broker, wire::Message message);
  void on_directory(std::size_t broker, std::optional<wire::Directory> directory);
  void flush();

  const config::Config& settings_;
  const std::optional<wire::ClientKeys> keys_;
  const std::string id_prefix_;
  std::atomic<std::uint64_t> searches_ = 0;
  wire::Context context_;
  EventLoop loop_;
  Switchboard switchboard_;
  std::vector<std::unique_ptr<wire::BrokerLink>> links_;
  std::size_t lane_ = 0;
  std::uint64_t unsent_ = 0;
  std::uint64_t unexpected_ = 0;
  mutable std::mutex roster_mutex_;
  std::shared_ptr<const Roster> roster_;
};

}  // namespace pb::frontend
