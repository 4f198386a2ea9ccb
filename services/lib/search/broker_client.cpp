#include "services/lib/search/broker_client.h"

#include <thread>

#include "common/infra/base/hash.h"
#include "common/infra/base/text.h"

namespace pb::search {
namespace {

constexpr Duration kStartPatience = 1s;
constexpr Duration kStartCheckInterval = 2ms;

std::shared_ptr<const RetailerDirectory::Description> description_of(const config::Retailer& retailer) {
  if (retailer.is_external) return nullptr;
  RetailerDirectory::Description description{.terms = retailer.terms};
  // An address may hold a secret.
  const auto* feed = std::get_if<config::FeedSettings>(&retailer.source);
  if (feed != nullptr && feed->source.starts_with('/'))
    description.file = feed->source.substr(feed->source.rfind('/') + 1);
  return std::make_shared<const RetailerDirectory::Description>(std::move(description));
}

std::vector<RetailerDirectory::Configured> configured_retailers(const config::Config& settings) {
  std::vector<RetailerDirectory::Configured> configured;
  configured.reserve(settings.retailers.size());
  for (const config::Retailer& retailer : settings.retailers) {
    wire::DirectoryEntry entry{.name = retailer.name, .currency = retailer.terms.currency, .label = retailer.label};
    if (const config::LinkRules* rules = retailer.link_rules()) {
      entry.kind = wire::kLinksKind;
      entry.link_hosts = rules->hosts;
    }
    configured.push_back({std::move(entry), description_of(retailer)});
  }
  return configured;
}

// The retailers of the first configuration are asked from the start, whether they have workers or not.
RetailerDirectory retailer_directory_of(const config::Config& settings) {
  const std::vector<RetailerDirectory::Configured> configured = configured_retailers(settings);
  std::vector<wire::DirectoryEntry> entries;
  entries.reserve(configured.size());
  for (const RetailerDirectory::Configured& retailer : configured) entries.push_back(retailer.entry);
  RetailerDirectory directory(settings.broker.endpoints.size(), entries);
  directory.reconfigure(configured, settings.disabled, Clock::now());
  return directory;
}

}  // namespace

BrokerClient::BrokerClient(config::Snapshot settings, std::optional<wire::ClientKeys> keys)
    : settings_(std::move(settings)),
      keys_(std::move(keys)),
      id_prefix_(unique_id().substr(0, 12) + '-'),
      router_(retailer_directory_of(*settings_), id_prefix_),
      directory_(std::make_shared<RetailerDirectory>(router_.retailer_directory())) {}

void BrokerClient::on_start() {
  for (const std::string& endpoint : settings_->broker.endpoints) {
    const std::size_t broker = links_.size();
    links_.push_back(std::make_unique<wire::BrokerLink>(
        context_, loop_, wire::BrokerLink::Options{endpoint, keys_, settings_->frontend.response_sockets},
        wire::BrokerLink::Callbacks{
            .heartbeat = [] { return wire::Subscribe{}; },
            .received = [this, broker](wire::Message message) { on_message(broker, std::move(message)); },
            .lost = [this, broker] { on_directory(broker, std::nullopt); }}));
  }
  loop_.start();
  // A load balancer may send searches as soon as the port opens, which is after this. They would find no broker,
  // or not yet their retailers' homes.
  const TimePoint limit = Clock::now() + kStartPatience;
  while (retailer_directory()->brokers_up() < settings_->broker.endpoints.size() && Clock::now() < limit)
    std::this_thread::sleep_for(kStartCheckInterval);
}

void BrokerClient::on_stop() {
  loop_.stop();
  links_.clear();
}

std::string BrokerClient::next_search_id() { return cat(id_prefix_, ++searches_); }

void BrokerClient::open(RequestRouter::Search search) {
  loop_.post([this, search = std::move(search)]() mutable {
    router_.open(std::move(search), Clock::now());
    flush();
  });
}

void BrokerClient::close(std::string id) {
  loop_.post([this, id = std::move(id)] {
    router_.close(id, Clock::now());
    flush();
  });
}

void BrokerClient::on_message(std::size_t broker, wire::Message message) {
  if (auto* reply = std::get_if<wire::Reply>(&message)) {
    router_.on_reply(std::move(*reply), Clock::now());
    flush();
  } else if (auto* directory = std::get_if<wire::Directory>(&message)) {
    on_directory(broker, std::move(*directory));
  } else {
    ++unexpected_;
  }
}

void BrokerClient::on_directory(std::size_t broker, std::optional<wire::Directory> directory) {
  router_.on_directory(broker, std::move(directory), Clock::now());
  flush();
  publish_directory();
}

void BrokerClient::reconfigure(const config::Config& settings) {
  const std::vector<RetailerDirectory::Configured> configured = configured_retailers(settings);
  loop_.call([&] {
    router_.retailer_directory().reconfigure(configured, settings.disabled, Clock::now());
    publish_directory();
  });
}

void BrokerClient::publish_directory() {
  auto copy = std::make_shared<const RetailerDirectory>(router_.retailer_directory().in_force());
  const MutexLock lock(mutex_);
  directory_.swap(copy);
}

// A request that no socket takes makes its link report a loss, and is then sent again.
void BrokerClient::flush() {
  for (const auto& [broker, message, sequence] : router_.take_outbox()) links_[broker]->send(message, sequence);
}

std::shared_ptr<const RetailerDirectory> BrokerClient::retailer_directory() const {
  const MutexLock lock(mutex_);
  return directory_;
}

void BrokerClient::write_metrics(MetricsPage& page) {
  loop_.call([&] {
    std::uint64_t malformed = 0;
    std::uint64_t unsent = 0;
    for (const auto& link : links_) {
      malformed += link->malformed();
      unsent += link->unsent();
    }
    const RequestRouter::Stats& stats = router_.stats();
    page.gauge({"brokers_up", "Brokers that answer."}, router_.retailer_directory().brokers_up());
    page.counter({"resent_requests_total", "Requests moved to another broker."}, stats.resent);
    page.dropped_messages("late_reply", stats.late);
    page.dropped_messages("duplicate_reply", stats.duplicate);
    page.dropped_messages("unknown_reply", stats.unknown);
    page.dropped_messages("malformed", malformed);
    page.dropped_messages("forbidden", unexpected_);
    page.dropped_messages("peer_full", unsent);
  });
}

}  // namespace pb::search
