// Real brokers, quota relays and retailer directories, joined by ordered links. Links fall silent in one direction or
// both, and any process restarts or freezes, one fault at a time. The shops count the calls that reach them.
#include <gtest/gtest.h>

#include <random>

#include "common/infra/base/text.h"
#include "services/broker/broker.h"
#include "services/lib/search/retailer_directory.h"
#include "services/worker/quota_relay.h"
#include "tests/unit/support/offers.h"

namespace pb {
namespace {

class QuotaSimulation {
 public:
  static constexpr Millis kFaultInterval = 8s;
  static constexpr int kFaults = 6;
  static constexpr RateLimit kBrief{3, 2s};
  static constexpr RateLimit kHourly{20, 1h};

  explicit QuotaSimulation(std::uint64_t seed) : random_(seed) {}

  void run() {
    for (std::size_t index = 0; index < kBrokers; ++index) start_broker(index);
    for (std::size_t index = 0; index < clients_.size(); ++index) start_client(index);
    for (int i = 1; i <= kFaults; ++i) after(i * kFaultInterval - up_to(2s), [this] { cause_fault(); });
    for (const TimePoint end = now_ + (kFaults + 1) * kFaultInterval; now_ < end; now_ += kTick) tick();
  }

  // When each shop was called.
  std::map<std::string, std::vector<TimePoint>> calls;
  TimePoint now() const { return now_; }

 private:
  static constexpr std::size_t kBrokers = 2;
  static constexpr std::size_t kWorkers = 2;
  static constexpr std::size_t kFrontends = 2;
  static constexpr Millis kTick = 10ms;

  struct BrokerProcess {
    std::optional<broker::Broker> core;
    // Its state folder, with the time of each file.
    std::map<std::string, std::pair<wire::RetailerUsage, TimePoint>> saved;
  };
  // Stands for a BrokerLink and the network under it.
  struct Link {
    std::size_t broker = 0;
    // Empty while disconnected.
    std::string peer;
    bool up = false;
    TimePoint last_heard;
    TimePoint next_beat;
    TimePoint outward_cut_until;
    TimePoint inward_cut_until;
  };
  struct Client {
    // In an order of its own.
    std::array<Link, kBrokers> links;
    std::optional<worker::QuotaRelay> relay;
    std::optional<search::RetailerDirectory> directory;
    // A worker's jobs that wait for a permit, each with its link. A permit has its job's number.
    std::map<std::int64_t, std::pair<std::size_t, wire::Job>> waiting;
  };

  Millis up_to(Millis limit) { return Millis(random_() % static_cast<std::uint64_t>(limit.count())); }
  void after(Duration delay, std::function<void()> event) { events_.emplace(now_ + delay, std::move(event)); }

  void start_broker(std::size_t index) {
    BrokerProcess& process = brokers_.at(index);
    ++names_;
    process.core.emplace(broker::Broker::Options{100, 0, cat("run", names_), names_ * 1'000'000, cat("b", index)});
    for (const auto& [name, file] : process.saved) process.core->restore_ledger(file.first, file.second);
  }

  void kill_broker(std::size_t index) {
    brokers_.at(index).core.reset();
    for (Client& client : clients_) {
      for (Link& link : client.links) {
        if (link.broker == index) link.peer.clear();
      }
    }
  }

  void start_client(std::size_t index) {
    Client& client = clients_.at(index);
    client.waiting.clear();
    const std::size_t first = random_() % kBrokers;
    for (std::size_t i = 0; i < kBrokers; ++i)
      client.links.at(i) = {.broker = (first + i) % kBrokers, .last_heard = now_, .next_beat = now_ + up_to(100ms)};
    if (index < kWorkers) {
      client.relay.emplace(cat("worker", ++names_), kBrokers, now_);
    } else {
      client.directory.emplace(kBrokers, std::vector<wire::DirectoryEntry>());
    }
  }

  void cause_fault() {
    const std::size_t broker = random_() % kBrokers;
    const std::size_t client = random_() % clients_.size();
    const TimePoint mended = now_ + up_to(3500ms);
    Link& link = clients_.at(client).links.at(broker);
    switch (random_() % 7) {
      case 0:
        link.outward_cut_until = mended;
        break;
      case 1:
        link.inward_cut_until = mended;
        break;
      case 2:
        link.outward_cut_until = link.inward_cut_until = mended;
        break;
      case 3:
        cut_off(broker, mended);
        break;
      case 4:
        start_client(client);
        break;
      case 5:
        kill_broker(broker);
        brokers_.at(broker).saved.clear();
        after(mended - now_, [=, this] { start_broker(broker); });
        break;
      default:
        restart_everything();
    }
  }

  void cut_off(std::size_t broker, TimePoint mended) {
    for (Client& client : clients_) {
      for (Link& link : client.links) {
        if (link.broker == broker) link.outward_cut_until = link.inward_cut_until = mended;
      }
    }
  }

  void restart_everything() {
    for (std::size_t index = 0; index < kBrokers; ++index) start_broker(index);
    for (std::size_t index = 0; index < clients_.size(); ++index) start_client(index);
    // So brief a quota is not saved.
    brief_counts_from_ = now_;
  }

  void tick() {
    while (!events_.empty() && events_.begin()->first <= now_) events_.extract(events_.begin()).mapped()();
    for (Client& client : clients_) {
      for (std::size_t index = 0; index < kBrokers; ++index) beat(client, index);
      if (client.directory && random_() % 10 == 0) ask(client, "brief");
      if (client.directory && random_() % 200 == 0) ask(client, "hourly");
      if (client.directory && random_() % 100 == 0) ask(client, "throttling");
    }
    for (std::size_t index = 0; index < kBrokers; ++index) {
      BrokerProcess& process = brokers_.at(index);
      if (!process.core) continue;
      if (process.core->next_wakeup() <= now_) process.core->on_timer(now_);
      for (const auto& ledger : process.core->take_ledgers_to_save(now_)) process.saved[ledger.name] = {ledger, now_};
      for (const broker::Outgoing& out : process.core->take_outbox()) after(kTick, [=, this] { receive(out); });
    }
  }

  void beat(Client& client, std::size_t index) {
    Link& link = client.links.at(index);
    if (now_ - link.last_heard > wire::kSilenceLimit) {
      link.peer.clear();
      link.last_heard = now_;
    }
    if (link.peer.empty() && std::exchange(link.up, false)) {
      if (client.directory) client.directory->update(index, std::nullopt, now_);
      if (client.relay && client.relay->on_lost(index)) on_homes_moved(client);
    }
    if (now_ < link.next_beat) return;
    const bool is_cut = now_ < std::max(link.outward_cut_until, link.inward_cut_until);
    if (link.peer.empty() && brokers_.at(link.broker).core && !is_cut) link.peer = cat("peer", ++names_);
    link.next_beat = now_ + (link.peer.empty() ? up_to(100ms) : wire::kHeartbeatInterval);
    send(link, client.relay ? wire::Message(hello(client, index)) : wire::Subscribe{});
  }

  wire::Hello hello(Client& client, std::size_t index) {
    wire::Hello hello{{{.name = "brief", .slots = 4, .policy = {.timeout = 1s, .rate_limits = {kBrief}}},
                       {.name = "hourly", .slots = 4, .policy = {.timeout = 1s, .rate_limits = {kHourly}}},
                       {.name = "throttling", .slots = 4, .policy = {.timeout = 1s}}}};
    for (wire::Announcement& retailer : hello.retailers) {
      retailer.policy.pause_after_failures = 0;
      client.relay->complete(retailer, index, now_);
    }
    return hello;
  }

  void send(const Link& link, const wire::Message& message) {
    if (link.peer.empty() || now_ < link.outward_cut_until) return;
    after(kTick, [=, this, &link, peer = link.peer] {
      if (link.peer == peer) brokers_.at(link.broker).core->on_message(peer, wire::Role::kAny, message, now_);
    });
  }

  void ask(Client& client, const std::string& retailer) {
    const auto* known = client.directory->find(retailer);
    if (known == nullptr || !known->home) return;
    const std::string id = cat("s", ++names_);
    send(client.links.at(*known->home), wire::Request{id, retailer, {id}, 1s});
  }

  void receive(const broker::Outgoing& out) {
    for (Client& client : clients_) {
      for (std::size_t index = 0; index < kBrokers; ++index) {
        Link& link = client.links.at(index);
        if (link.peer != out.peer || now_ < link.inward_cut_until) continue;
        link.up = true;
        link.last_heard = now_;
        if (const auto* directory = std::get_if<wire::Directory>(&out.message))
          client.directory->update(index, *directory, now_);
        if (client.relay) at_worker(client, index, out.message);
      }
    }
  }

  void at_worker(Client& client, std::size_t index, const wire::Message& message) {
    if (const auto* welcome = std::get_if<wire::Welcome>(&message)) {
      if (client.relay->on_welcome(index, *welcome, now_)) on_homes_moved(client);
    } else if (const auto* job = std::get_if<wire::Job>(&message)) {
      if (client.relay->on_job(index, *job, now_) || job->retailer == "throttling") {
        call_shop(client, index, *job);
      } else {
        client.waiting[job->job] = {index, *job};
        ask_permit(client, *job);
      }
    } else if (const auto& permit = std::get<wire::Permit>(message); client.relay->on_permit(index, permit, now_)) {
      const auto waited = client.waiting.extract(permit.permit);
      if (!waited.empty() && permit.granted) call_shop(client, waited.mapped().first, waited.mapped().second);
    }
  }

  void on_homes_moved(Client& client) {
    for (Link& link : client.links) {
      if (link.up) link.next_beat = now_;
    }
    for (const auto& [number, waiting] : client.waiting) ask_permit(client, waiting.second);
  }

  void ask_permit(Client& client, const wire::Job& job) {
    if (const auto home = client.relay->home(job.retailer))
      send(client.links.at(*home), wire::PermitRequest{job.job, job.retailer, 1s});
  }

  void call_shop(Client& client, std::size_t index, const wire::Job& job) {
    std::vector<TimePoint>& made = calls[job.retailer];
    made.push_back(now_);
    wire::Outcome outcome = outcome_of({});
    if (job.retailer == "brief") {
      const auto counts = [&](TimePoint call) { return now_ - call < kBrief.period && call > brief_counts_from_; };
      EXPECT_LE(std::ranges::count_if(made, counts), kBrief.calls);
    } else if (job.retailer == "throttling") {
      outcome = {Status::kRateLimited, "", 1h};
      client.relay->on_throttled(job.retailer, "", 1h, now_);
    }
    send(client.links.at(index), wire::JobResult{job.job, job.retailer, outcome});
  }

  std::mt19937_64 random_;
  TimePoint now_{1h};
  TimePoint brief_counts_from_;
  std::multimap<TimePoint, std::function<void()>> events_;
  std::int64_t names_ = 0;
  std::array<BrokerProcess, kBrokers> brokers_;
  std::array<Client, kWorkers + kFrontends> clients_;
};

TEST(QuotaSimulation, NoFaultOfALinkOrProcessPassesAQuotaOrEndsAPause) {
  for (std::uint64_t seed = 0; seed < 40 && !HasFailure(); ++seed) {
    SCOPED_TRACE(cat("seed ", seed));
    QuotaSimulation simulation(seed);
    simulation.run();
    auto& calls = simulation.calls;
    EXPECT_LE(std::ssize(calls["hourly"]), QuotaSimulation::kHourly.calls);
    // Only calls that were on their way may follow the first, which asked for an hour's pause.
    EXPECT_LT(calls["throttling"].back() - calls["throttling"].front(), 1s);

    // Keeping a quota by not calling would be too easy.
    EXPECT_GE(std::ssize(calls["hourly"]), QuotaSimulation::kHourly.calls / 2);
    EXPECT_GT(calls["brief"].size(), 50U);
    EXPECT_LT(simulation.now() - calls["brief"].back(), 3s);
  }
}

}  // namespace
}  // namespace pb
