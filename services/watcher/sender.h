#pragma once

#include "common/config/watches.h"
#include "common/infra/runtime/metrics.h"
#include "services/lib/store/alerts.h"
#include "services/watcher/store_loop.h"

namespace pb::watcher {

// Delivers the store's alerts to one channel, on a thread of its own, so that a hung channel holds up no other. An
// alert is marked as delivered only after it was sent, so a crash between the two sends it again, under the same ID.
// The watcher service owns it, and only write_metrics() may be called from other threads.
class Sender final : public Lifecycle {
 public:
  // The store must outlive it.
  Sender(config::Channel channel, store::Store& store) : channel_(std::move(channel)), store_(store) {}
  ~Sender() override { stop(); }

  const config::Channel& channel() const { return channel_; }
  void write_metrics(MetricsPage& page) const;

 private:
  void on_start() override { loop_.start(); }
  void on_stop() override { loop_.stop(); }
  Result<Duration, store::StoreError> step();
  std::optional<store::AlertRecord> lease_next(sql::Session& session) const;
  void attempt(store::AlertRecord& record);

  const config::Channel channel_;
  store::Store& store_;
  // An attempt whose outcome the store has not taken yet.
  std::optional<store::AlertRecord> unrecorded_;
  std::atomic<std::uint64_t> delivered_ = 0;
  std::atomic<std::uint64_t> failed_ = 0;
  StoreLoop loop_{"channel " + channel_.name, [this] { return step(); }};
};

}  // namespace pb::watcher
