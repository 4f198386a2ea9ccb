#include "services/watcher/watcher_service.h"

namespace pb::watcher {
namespace {

constexpr Duration kExpireEvery = 1h;
constexpr std::chrono::days kDeliveriesTriedFor{3};
constexpr std::chrono::days kAlertsKeptFor{365};
constexpr Seconds kOverdueAfter = 5min;
constexpr std::size_t kOverdueCountMax = 100'000;

}  // namespace

WatcherService::WatcherService(const config::Live& settings, const matching::Lexicon& lexicon,
                               std::optional<wire::ClientKeys> keys)
    : settings_(settings),
      store_(settings_.current()->watches.store.value()),
      engine_(settings.current(), lexicon, std::move(keys)),
      checker_(settings_, engine_, store_) {}

void WatcherService::on_start() {
  const auto opened = store_.read([](sql::Session& /*session*/) {});
  if (!opened && opened.error().is_too_new) throw config::ConfigError(opened.error().message);
  parts_.start();
  const config::Snapshot settings = settings_.current();
  send_to(settings->watches.channels);
  log::info("watching", {{"channels", cat(settings->watches.channels.size())}});
}

void WatcherService::on_stop() {
  send_to({});
  parts_.stop();
}

void WatcherService::on_reload() {
  const config::Snapshot settings = settings_.current();
  engine_.reconfigure(*settings);
  send_to(settings->watches.channels);
}

void WatcherService::send_to(const std::vector<config::Channel>& channels) {
  // They finish their attempts as this ends, after the lock is released.
  std::list<Sender> unwanted;
  const MutexLock lock(mutex_);
  unwanted.swap(senders_);
  for (const config::Channel& channel : channels) {
    const auto same = std::ranges::find(unwanted, channel, &Sender::channel);
    if (same != unwanted.end()) {
      senders_.splice(senders_.end(), unwanted, same);
    } else {
      senders_.emplace_back(channel, store_).start();
    }
  }
}

// It first runs after the senders have had time, so that alerts from before a long stop are still tried.
Result<Duration, store::StoreError> WatcherService::expire() {
  if (!std::exchange(has_waited_, true)) return kExpireEvery;
  const UtcTime now = utc_now();
  const auto expired = store_.write(
      [&](sql::Session& session) { store::expire_alerts(session, now - kDeliveriesTriedFor, now - kAlertsKeptFor); });
  if (!expired) return expired.error();
  return kExpireEvery;
}

std::string WatcherService::metrics() {
  MetricsPage page;
  const config::Snapshot settings = settings_.current();
  const auto read = store_.read([&](sql::Session& session) {
    const UtcTime now = utc_now();
    page.gauge({"watches_overdue", "Watches that have been due for five minutes and are not being checked."},
               store::count_due(session, now - kOverdueAfter, now, kOverdueCountMax));
    for (const config::Channel& channel : settings->watches.channels) {
      page.gauge({"alert_deliveries_failing", "Alerts that wait to be sent again after a failure."},
                 store::count_failing_deliveries(session, channel.name), {{"channel", channel.name}});
    }
  });
  page.gauge({"store_up", "Whether the store can be read."}, read ? 1 : 0);
  checker_.write_metrics(page);
  engine_.write_metrics(page);
  settings_.write_metrics(page);
  const MutexLock lock(mutex_);
  for (const Sender& sender : senders_) sender.write_metrics(page);
  return page.render();
}

}  // namespace pb::watcher
