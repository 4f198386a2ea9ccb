#include "services/broker/broker_service.h"

#include <sys/utsname.h>

#include <thread>

#include "common/infra/base/hash.h"
#include "common/infra/base/text.h"

namespace pb::broker {
namespace {

constexpr Duration kDrainCheckInterval = 20ms;

Broker::Options options_of(const config::Broker& settings, const std::string& endpoint) {
  utsname machine{};
  uname(&machine);
  const std::string instance = unique_id();
  return {.callers_max = settings.max_queue,
          .cache_bytes = settings.cache_bytes,
          .instance = instance,
          .first_job = static_cast<std::int64_t>(stable_hash(instance) >> 13U),
          .name = to_hex(stable_hash(cat(std::string_view(machine.nodename), ' ', endpoint)))};
}

void log_routing(const wire::Message& message) {
  if (const auto* job = std::get_if<wire::Job>(&message)) {
    log::debug("dispatched", {{"search_id", job->search_id}, {"retailer", job->retailer}});
  } else if (const auto* reply = std::get_if<wire::Reply>(&message)) {
    log::debug("replied", {{"search_id", reply->search_id},
                           {"retailer", reply->retailer},
                           {"status", kStatusNames[reply->outcome.status]}});
  }
}

void write_queue_metrics(MetricsPage& page, std::string_view name, const RetailerQueue& queue) {
  const MetricsPage::Labels retailer = {{"retailer", name}};
  std::size_t slots = 0;
  for (const WorkerSlots::Worker& worker : queue.slots().all())
    slots += static_cast<std::size_t>(worker.announced.slots);
  const bool paused = queue.entry(Clock::now()).state == wire::RetailerState::kPaused;
  page.gauge({"queue_depth", "Calls waiting for a slot or a turn."}, queue.jobs().waiting_count(), retailer);
  page.gauge({"workers", "Workers that offer slots."}, queue.slots().ready(), retailer);
  page.gauge({"slots", "Slots that workers offer."}, slots, retailer);
  page.gauge({"slots_in_use", "Calls at workers."}, queue.jobs().running_count(), retailer);
  page.gauge({"paused", "1 while the retailer is paused."}, paused ? 1 : 0, retailer);
  const RetailerQueue::Stats& stats = queue.stats();
  page.counter({"cache_hits_total", "Requests answered from the cache."}, stats.cache_hits, retailer);
  page.counter({"merged_requests_total", "Requests that shared another's call."}, stats.merged, retailer);
  page.counter({"retried_calls_total", "Calls taken back from a worker that left."}, stats.retried, retailer);
  page.counter({"expired_requests_total", "Requests whose deadline passed first."}, stats.expired, retailer);
  page.counter({"cancelled_requests_total", "Requests whose search ended first."}, stats.cancelled, retailer);
  page.histogram({"call_duration_seconds", "From dispatch to result."}, stats.call_time, retailer);
  for (std::size_t status = 0; status < kFinalStatusCount; ++status) {
    page.counter({"calls_total", "Calls that workers finished."}, stats.calls.at(status),
                 {{"retailer", name}, {"status", kStatusNames.all.at(status)}});
  }
}

}  // namespace

std::string listen_endpoint(const config::Broker& settings, std::size_t index) {
  if (index >= settings.endpoints.size()) {
    throw config::ConfigError(
        cat(settings.where, ": `broker.endpoints` has no entry ", index, "; --index counts from 0"));
  }
  std::string endpoint = settings.listen.empty() ? settings.endpoints[index] : settings.listen;
  const auto address = http::HostPort::parse(std::string_view(endpoint).substr(6));
  if (!(address && address->is_loopback()) && settings.keys.empty() && !settings.insecure) {
    throw config::ConfigError(cat(settings.where, ": a broker on ", endpoint,
                                  " needs CURVE: run `pricebuster keygen` and set `broker.keys`, or set "
                                  "`broker.insecure = true` on a network that you trust"));
  }
  return endpoint;
}

BrokerService::BrokerService(const config::Live& settings, std::string endpoint, std::size_t index,
                             std::optional<wire::BrokerKeys> keys)
    : live_(settings),
      settings_(settings.current()),
      endpoint_(std::move(endpoint)),
      is_one_of_several_(settings_->broker.endpoints.size() > 1),
      keys_(std::move(keys)),
      broker_(options_of(settings_->broker, endpoint_)),
      store_(settings_->state_dir, index),
      timer_(loop_, [this] { broker_.on_timer(Clock::now()); }) {
  for (const auto& [ledger, age] : store_.load()) broker_.restore_ledger(ledger, Clock::now() - age);
}

void BrokerService::on_start() {
  socket_ = wire::Socket::listen(
      context_, loop_, endpoint_, keys_, [this](wire::Incoming incoming) { on_incoming(std::move(incoming)); },
      [this](wire::Socket::Refusal cause, std::string_view peer) { refusals_.add(cause, peer, Clock::now()); });
  socket_->on_batch_unsent(std::bind_front(&BrokerService::on_unsent, this));
  // After the socket's own poller, which delivers the messages.
  flusher_ = loop_.add_poller([this] {
    flush();
    return false;
  });
  loop_.start();
  log::info("listening", {{"endpoint", endpoint_}, {"curve", keys_ ? "on" : "off"}});
}

void BrokerService::on_stop() {
  // The only broker has nobody to hand over to, and the sooner it stops, the sooner it is back.
  if (is_one_of_several_) drain();
  loop_.stop();
  EventLoop::remove_poller(flusher_);
  socket_.reset();
}

void BrokerService::drain() {
  loop_.call([this] {
    broker_.begin_leaving(Clock::now());
    flush();
  });
  for (bool may_exit = false; !may_exit;) {
    std::this_thread::sleep_for(kDrainCheckInterval);
    loop_.call([&] { may_exit = broker_.may_exit(Clock::now()); });
  }
}

Result<void> BrokerService::readiness() {
  Result<void> readiness;
  loop_.call([&] { readiness = broker_.readiness(Clock::now()); });
  return readiness;
}

void BrokerService::on_reload() {
  const config::Snapshot before = std::exchange(settings_, live_.current());
  std::vector<std::string> removed;
  for (const config::Retailer& retailer : before->retailers) {
    if (std::ranges::count(settings_->retailers, retailer.name, &config::Retailer::name) == 0)
      removed.push_back(retailer.name);
  }
  loop_.call([&] { broker_.on_reload(settings_->broker.max_queue, settings_->broker.cache_bytes, removed); });
}

void BrokerService::on_incoming(wire::Incoming incoming) {
  if (!incoming.message) {
    // A peer that sends one usually sends many.
    log::write(++malformed_ <= 10 ? log::Level::kWarning : log::Level::kDebug, "dropped a malformed message",
               {{"error", incoming.message.error().message}});
    return;
  }
  broker_.on_message(incoming.peer, incoming.role, std::move(*incoming.message), Clock::now());
}

void BrokerService::flush() {
  while (true) {
    for (wire::RetailerUsage& ledger : broker_.take_ledgers_to_save(Clock::now())) store_.save(std::move(ledger));
    outbox_ = broker_.take_outbox(std::move(outbox_));
    if (outbox_.empty()) break;
    for (const auto& [peer, message] : outbox_) {
      log_routing(message);
      const auto sent = socket_->send(message, peer);
      if (sent != wire::Socket::Sent::kQueued) on_unsent(peer, sent, 1);
    }
  }
  timer_.set(std::max(broker_.next_wakeup(), TimePoint{}));
}

void BrokerService::on_unsent(std::string_view peer, wire::Socket::Sent why, std::size_t messages) {
  if (why == wire::Socket::Sent::kFull) {
    peer_full_ += messages;
  } else {
    peer_gone_ += messages;
    broker_.on_unreachable(Peer(peer), Clock::now());
  }
}

std::string BrokerService::metrics() {
  MetricsPage page;
  live_.write_metrics(page);
  loop_.call([&] { write_metrics(page); });
  return page.render();
}

void BrokerService::write_metrics(MetricsPage& page) const {
  for (const auto& [name, queue] : broker_.queues()) write_queue_metrics(page, name, queue);
  page.gauge({"cache_bytes", "Size of the reply cache."}, broker_.cache_bytes());
  page.counter({"workers_lost_total", "Workers that vanished without a goodbye."}, broker_.stats().workers_lost);
  refusals_.write_metrics(page);
  page.dropped_messages("malformed", malformed_);
  page.dropped_messages("forbidden", broker_.stats().forbidden);
  page.dropped_messages("unknown_result", broker_.stats().unknown_results);
  page.dropped_messages("peer_full", peer_full_);
  page.dropped_messages("peer_gone", peer_gone_);
}

}  // namespace pb::broker
