#include "services/lib/search/retailer_directory.h"

#include <set>
#include <utility>

#include "common/infra/base/text.h"
#include "proto/home.h"

namespace pb::search {
namespace {

// `entries` has each broker's report on the retailer, or null. A broker that is about to stop is chosen only if no
// other qualifies.
std::optional<std::size_t> choose_home(std::string_view retailer,
                                       const std::vector<std::optional<wire::Directory>>& directories,
                                       const std::vector<const wire::DirectoryEntry*>& entries,
                                       std::int64_t workers_min, std::optional<std::size_t> except) {
  const auto home_among = [&](bool leaving) {
    return wire::home_broker(retailer, entries.size(), [&](std::size_t index) -> std::optional<std::string_view> {
      if (index == except || entries[index] == nullptr || entries[index]->workers < workers_min) return std::nullopt;
      const std::optional<wire::Directory>& directory = directories[index];
      if (!directory || directory->leaving != leaving) return std::nullopt;
      return directory->broker;
    });
  };
  const auto staying = home_among(false);
  return staying ? staying : home_among(true);
}

}  // namespace

RetailerDirectory::RetailerDirectory(std::size_t brokers, const std::vector<wire::DirectoryEntry>& configured)
    : directories_(brokers) {
  for (const wire::DirectoryEntry& entry : configured) retailers_[entry.name] = {.entry = entry, .configured = true};
}

void RetailerDirectory::reconfigure(const std::vector<Configured>& configured, std::vector<std::string> disabled,
                                    TimePoint now) {
  disabled_ = std::move(disabled);
  std::ranges::sort(disabled_);
  std::set<std::string_view> names;
  for (const auto& [entry, description] : configured) {
    names.insert(entry.name);
    const auto [named, is_new] = retailers_.try_emplace(entry.name, Retailer{.entry = entry});
    Retailer& retailer = named->second;
    if (!retailer.configured && (is_new || retailer.listing.is_leaving())) {
      retailer.listing = {};
      // Nothing says that an external worker will come.
      if (description) retailer.listing.await_worker(now + Listing::kChangeSpread);
    }
    retailer.configured = true;
    retailer.description = description;
    retailer.entry.label = entry.label;
    retailer.entry.link_hosts = entry.link_hosts;
    if (!retailer.home) {
      retailer.entry.kind = entry.kind;
      retailer.entry.currency = entry.currency;
    }
  }
  for (auto& [name, retailer] : retailers_) {
    if (!names.contains(name) && std::exchange(retailer.configured, false)) retailer.listing.remove(now);
  }
}

RetailerDirectory RetailerDirectory::in_force() const {
  RetailerDirectory view = *this;
  std::erase_if(view.retailers_, [&](const auto& named) {
    const auto& [name, retailer] = named;
    if (retailer.configured && retailer.listing.is_starting()) view.starting_.push_back(name);
    return !retailer.listing.is_asked() || std::ranges::binary_search(disabled_, name);
  });
  return view;
}

void RetailerDirectory::update(std::size_t broker, std::optional<wire::Directory> directory, TimePoint now) {
  // What a broker reports when it is first reached is no change.
  const bool is_change = directories_.at(broker).has_value();
  directories_.at(broker) = std::move(directory);
  std::map<std::string_view, std::vector<const wire::DirectoryEntry*>> reports;
  for (std::size_t index = 0; index < directories_.size(); ++index) {
    const auto& listed = directories_[index];
    if (!listed) continue;
    for (const wire::DirectoryEntry& entry : listed->retailers) {
      reports.try_emplace(entry.name, directories_.size()).first->second[index] = &entry;
      if (retailers_.contains(entry.name)) continue;
      Retailer& added = retailers_[entry.name] = {.entry = entry, .last_had_worker = now};
      if (is_change) added.listing.await_worker(now + wire::kSilenceLimit);
    }
  }
  const bool knows_states = brokers_up() > 0;
  std::erase_if(retailers_, [&](const auto& named) {
    const auto& [name, retailer] = named;
    return !retailer.configured && !reports.contains(name) &&
           (retailer.listing.is_leaving() || now - retailer.last_had_worker >= kMemory);
  });
  for (auto& [name, retailer] : retailers_) {
    const auto& seen = reports.try_emplace(name, directories_.size()).first->second;
    const auto home_with = [&](std::int64_t workers_min, std::optional<std::size_t> except = std::nullopt) {
      return choose_home(name, directories_, seen, workers_min, except);
    };
    retailer.home = home_with(1);
    retailer.next_home = home_with(1, retailer.home);
    const auto reporter = retailer.home ? retailer.home : home_with(0);
    wire::DirectoryEntry known = std::move(retailer.entry);
    retailer.entry = reporter ? *seen[*reporter] : wire::DirectoryEntry{.name = name};
    if (!retailer.entry.currency) retailer.entry.currency = known.currency;
    if (!retailer.home && retailer.entry.kind.empty()) retailer.entry.kind = std::move(known.kind);
    retailer.entry.link_hosts = std::move(known.link_hosts);
    retailer.entry.label = std::move(known.label);
    if (retailer.home) retailer.last_had_worker = now;
    retailer.listing.update(reporter ? &retailer.entry : nullptr, now);
    if (knows_states) retailer.state_age.update(retailer.entry, now);
    if (retailer.configured) retailer.listing.doubt_withdrawal(now);
  }
}

RetailerDirectory RetailerDirectory::only(std::span<const std::string> names) const {
  RetailerDirectory view(directories_.size(), {});
  for (std::size_t broker = 0; broker < directories_.size(); ++broker) {
    if (directories_[broker]) view.directories_[broker].emplace();
  }
  for (const std::string& name : names) {
    if (const Retailer* retailer = find(name)) view.retailers_.emplace(name, *retailer);
    if (has(starting_, name)) view.starting_.push_back(name);
    if (has(disabled_, name)) view.disabled_.push_back(name);
  }
  return view;
}

const RetailerDirectory::Retailer* RetailerDirectory::find(std::string_view name) const {
  const auto found = retailers_.find(name);
  return found == retailers_.end() ? nullptr : &found->second;
}

std::optional<std::size_t> RetailerDirectory::home_other_than(std::optional<std::size_t> broker,
                                                              std::string_view name) const {
  const Retailer* retailer = find(name);
  if (retailer == nullptr) return std::nullopt;
  return retailer->home == broker ? retailer->next_home : retailer->home;
}

std::size_t RetailerDirectory::brokers_up() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(directories_, [](const auto& each) { return each.has_value(); }));
}

std::string_view RetailerDirectory::instance(std::size_t broker) const {
  const auto& directory = directories_.at(broker);
  return directory ? std::string_view(directory->instance) : std::string_view{};
}

}  // namespace pb::search
