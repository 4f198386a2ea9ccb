#include "services/worker/served_retailers.h"

#include <set>

namespace pb::worker {
namespace {

constexpr Duration kRetiredSweepInterval = 250ms;
// Front ends stop asking for a withdrawn retailer at once. This is for the searches that they had begun.
constexpr Duration kWithdrawalGrace = 5s;
// A page's scripts may still have requests open when its job has ended.
constexpr Duration kRenderedPageGrace = 1min;

}  // namespace

void ServedRetailers::assign(const config::Config& settings, const std::vector<std::string>& names) {
  const std::set<std::string_view> wanted(names.begin(), names.end());
  for (auto& [name, served] : served_) {
    if (!wanted.contains(name) && !served.withdrawn_at) served.withdrawn_at = Clock::now();
  }
  for (const config::Retailer& retailer : settings.retailers) {
    if (wanted.contains(retailer.name)) apply(served_[retailer.name], retailer);
  }
  sweep();
}

void ServedRetailers::apply(ServedRetailer& served, const config::Retailer& settings) {
  served.withdrawn_at.reset();
  served.is_closed = false;
  if (served.next && served.next->settings.digest == settings.digest) return;
  retire(std::exchange(served.next, nullptr));
  if (served.current && served.current->settings.digest == settings.digest) return;

  auto version = std::make_shared<RetailerVersion>(RetailerVersion{settings});
  version->handler = callbacks_.make_handler(version->settings, [this, own = version.get()] { on_load_attempt(*own); });
  if (served.current && settings.is_catalogue()) {
    served.next = std::move(version);
  } else {
    retire(std::exchange(served.current, std::move(version)));
  }
}

// The successor takes over even if it has failed. The operator then sees what a restart would have shown.
void ServedRetailers::on_load_attempt(const RetailerVersion& version) {
  const auto found = served_.find(version.settings.name);
  if (found == served_.end()) return;
  ServedRetailer& served = found->second;
  if (served.next.get() == &version) retire(std::exchange(served.current, std::exchange(served.next, nullptr)));
  callbacks_.changed();
}

void ServedRetailers::retire(std::shared_ptr<RetailerVersion> version) {
  if (!version) return;
  version->handler->stop_refreshing();
  const config::Retailer& settings = version->settings;
  const TimePoint kept_until =
      settings.renders_pages() ? Clock::now() + settings.policy.timeout + kRenderedPageGrace : Clock::now();
  retired_.push_back({std::move(version), kept_until});
  sweeper_.set_after(kRetiredSweepInterval);
}

void ServedRetailers::sweep() {
  const TimePoint now = Clock::now();
  bool has_withdrawn = false;
  for (auto next = served_.begin(); next != served_.end();) {
    const auto entry = next++;
    ServedRetailer& served = entry->second;
    if (!served.withdrawn_at) continue;
    has_withdrawn = true;
    if (served.is_closed && served.slots_in_use == 0) {
      retire(std::move(served.current));
      retire(std::move(served.next));
      served_.erase(entry);
    } else if (now - *served.withdrawn_at >= kWithdrawalGrace) {
      served.is_closed = true;
    }
  }
  std::erase_if(retired_, [&](const Retired& retired) {
    return now >= retired.kept_until && retired.version.use_count() == 1 &&
           !retired.version->handler->health().refreshing;
  });
  if (has_withdrawn || !retired_.empty()) sweeper_.set_after(kRetiredSweepInterval);
}

void ServedRetailers::stop_refreshing() {
  for (auto& [name, served] : served_) {
    served.current->handler->stop_refreshing();
    retire(std::exchange(served.next, nullptr));
  }
}

bool ServedRetailers::is_refreshing() const {
  const auto refreshes = [](const std::shared_ptr<RetailerVersion>& version) {
    return version && version->handler->health().refreshing;
  };
  return std::ranges::any_of(retired_, refreshes, &Retired::version) ||
         std::ranges::any_of(served_, [&](const auto& named) {
           return refreshes(named.second.current) || refreshes(named.second.next);
         });
}

}  // namespace pb::worker
