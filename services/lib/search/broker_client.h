#pragma once

#include <atomic>

#include "common/config/config.h"
#include "common/infra/base/mutex.h"
#include "common/infra/runtime/metrics.h"
#include "proto/transport/broker_link.h"
#include "services/lib/search/request_router.h"

namespace pb::search {

// Runs a RequestRouter on sockets to every broker, on a thread of its own. The engine owns it, and any thread may call
// it.
class BrokerClient final : public Lifecycle {
 public:
  BrokerClient(config::Snapshot settings, std::optional<wire::ClientKeys> keys);
  ~BrokerClient() override { stop(); }

  std::string next_search_id();
  // The search's `deliver` runs on the client's thread.
  void open(RequestRouter::Search search);
  void close(std::string id);
  std::shared_ptr<const RetailerDirectory> retailer_directory() const;
  // Takes up the retailers of a changed configuration.
  void reconfigure(const config::Config& settings);
  void write_metrics(MetricsPage& page);

 private:
  void on_start() override;
  void on_stop() override;
  void on_message(std::size_t broker, wire::Message message);
  void on_directory(std::size_t broker, std::optional<wire::Directory> directory);
  void publish_directory();
  void flush();

  // As they were at the start.
  const config::Snapshot settings_;
  const std::optional<wire::ClientKeys> keys_;
  const std::string id_prefix_;
  std::atomic<std::uint64_t> searches_ = 0;
  wire::Context context_;
  EventLoop loop_;
  RequestRouter router_;
  std::vector<std::unique_ptr<wire::BrokerLink>> links_;
  std::uint64_t unexpected_ = 0;
  mutable Mutex mutex_;
  // A copy of the router's, for other threads.
  std::shared_ptr<const RetailerDirectory> directory_ GUARDED_BY(mutex_);
};

}  // namespace pb::search
