#include "services/watcher/checker.h"

namespace pb::watcher {
namespace {

constexpr Duration kLookEvery = 250ms;
// So many checks are under way at a time, so that busy workers set the pace. When none has ended for a while, those
// that are open are taken to wait for a hung retailer, and make room for the watches that do without it.
constexpr std::size_t kActiveChecksMax = 64;
constexpr Duration kStuckAfter = 2s;
constexpr std::size_t kOpenChecksMax = 2000;
// Workers that start together with the watcher get this long to load their feeds.
constexpr Duration kStartupPatience = 10s;

}  // namespace

Checker::Checker(const config::Live& settings, search::SearchEngine& engine, store::Store& store)
    : settings_(settings),
      engine_(engine),
      store_(store),
      checks_(settings_, engine, store, watching::CheckGroup::Urgency::kScheduled) {}

void Checker::on_start() {
  started_ = Clock::now();
  loop_.start();
}

void Checker::on_stop() {
  loop_.stop();
  if (checks_.size() == 0) return;
  // If this fails, the leases run out by themselves.
  std::ignore = store_.write([&](sql::Session& session) { checks_.move_leases(session, UtcTime()); });
}

Result<Duration, store::StoreError> Checker::step() {
  const TimePoint now = Clock::now();
  if (const auto renewed = renew_leases(now); !renewed) return renewed.error();
  if (const auto taken = take_due(now); !taken) return taken.error();
  if (checks_.size() == 0) return kLookEvery;
  const watching::CheckGroup::Progress progress = checks_.advance(now + kLookEvery);
  if (!progress.stored.empty()) last_progress_ = Clock::now();
  stored_ += progress.stored.size();
  overtaken_ += progress.overtaken;
  lost_ += progress.lost;
  if (progress.error) return *progress.error;
  return Duration::zero();
}

bool Checker::retailers_are_ready(TimePoint now) const {
  const auto directory = engine_.retailer_directory(nullptr);
  const auto has_worker = [](const auto& named) { return named.second.home.has_value(); };
  return directory->brokers_up() > 0 &&
         (now > started_ + kStartupPatience || std::ranges::all_of(directory->retailers(), has_worker));
}

Result<void, store::StoreError> Checker::take_due(TimePoint now) {
  if (now - last_progress_ > kStuckAfter) active_since_ = last_progress_ = now;
  const std::size_t room =
      std::min(kActiveChecksMax - checks_.count_opened_since(active_since_), kOpenChecksMax - checks_.size());
  // Leasing costs a write to disk, so it waits until it can take several.
  if (room < kActiveChecksMax / 2 || now < next_look_ || !retailers_are_ready(now)) return {};
  next_look_ = now + kLookEvery;
  const UtcTime time = utc_now();
  const auto due = store_.read([&](sql::Session& session) { return store::count_due(session, time, time, 1); });
  if (!due) return due.error();
  if (*due == 0) return {};
  auto leased = store_.write([&](sql::Session& session) {
    return store::lease_due(session, room, time, time + settings_.current()->watches.lease);
  });
  if (!leased) return leased.error();
  if (leased->size() == room) next_look_ = now;
  for (store::Watch& watch : *leased) checks_.open(std::move(watch));
  return {};
}

Result<void, store::StoreError> Checker::renew_leases(TimePoint now) {
  if (now < next_renewal_) return {};
  const Seconds lease = settings_.current()->watches.lease;
  next_renewal_ = now + Millis(lease) / 3;
  if (checks_.size() == 0) return {};
  return store_.write([&](sql::Session& session) { checks_.move_leases(session, utc_now() + lease); });
}

void Checker::write_metrics(MetricsPage& page) const {
  constexpr MetricsPage::Name kChecks{"watch_checks_total", "Checks that this watcher has ended, by outcome."};
  page.counter(kChecks, stored_, {{"outcome", "stored"}});
  page.counter(kChecks, overtaken_, {{"outcome", "overtaken"}});
  page.counter(kChecks, lost_, {{"outcome", "store_failed"}});
  page.counter({"store_failures_total", "Times that the store failed the watcher's checks."}, loop_.failures());
}

}  // namespace pb::watcher
