#pragma once

#include "services/watcher/checker.h"
#include "services/watcher/sender.h"

namespace pb::watcher {

// The process that checks watches and delivers their alerts. Any number may share one store. The main thread starts
// and stops it. The settings must have a store, and they and the lexicon must outlive it.
class WatcherService final : public Lifecycle {
 public:
  WatcherService(const config::Live& settings, const matching::Lexicon& lexicon, std::optional<wire::ClientKeys> keys);
  ~WatcherService() override { stop(); }

  void on_reload();
  std::string metrics();

 private:
  // Throws ConfigError for a store of a newer release. One that cannot be reached is waited for.
  void on_start() override;
  void on_stop() override;
  // Leaves one running sender for each of these channels. One whose channel is unchanged goes on undisturbed.
  void send_to(const std::vector<config::Channel>& channels);
  Result<Duration, store::StoreError> expire();

  const config::Live& settings_;
  store::Store store_;
  search::SearchEngine engine_;
  Checker checker_;
  Mutex mutex_;
  std::list<Sender> senders_ GUARDED_BY(mutex_);
  bool has_waited_ = false;
  StoreLoop expiry_{"expiry", [this] { return expire(); }};
  LifecycleGroup parts_{&engine_, &checker_, &expiry_};
};

// Stands in for the service where a deployment always runs a watcher, but its settings have no store.
class IdleWatcher final : public Lifecycle {
 public:
  static void on_reload() {}
  static std::string metrics() { return {}; }

 private:
  void on_start() override { log::info("the settings have no [store], so nothing is watched"); }
  void on_stop() override {}
};

}  // namespace pb::watcher
