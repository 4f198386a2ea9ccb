// The real broker, router and gather over a network that drops, delays, duplicates and reorders, with crashes.
#include <gtest/gtest.h>

#include <random>
#include <set>

#include "common/infra/base/text.h"
#include "services/broker/broker.h"
#include "services/lib/search/gather.h"
#include "services/lib/search/request_router.h"
#include "tests/unit/support/offers.h"
#include "tests/unit/support/searches.h"

namespace pb {
namespace {

constexpr std::size_t kBrokers = 2;
constexpr std::size_t kWorkers = 3;
constexpr int kSearches = 40;
constexpr Millis kFaultyTime = 6s;
constexpr RateLimit kLimit{3, 1s};
const std::vector<std::string> kRetailers = {"cached", "limited", "plain"};

class Simulation {
 public:
  Simulation(std::uint64_t seed, bool faulty) : random_(seed), faulty_(faulty) {}

  void run() {
    for (std::size_t i = 0; i < kBrokers; ++i) start_broker(i);
    for (std::string& worker : workers_) worker = cat("worker", ++names_);
    beat();
    for (int i = 0; i < kSearches; ++i) after(500ms + up_to(kFaultyTime), [this, i] { search(cat("s", i)); });
    for (int i = 0; faulty_ && i < 3; ++i) after(up_to(kFaultyTime), [this] { crash(); });
    for (const TimePoint end = now_ + kFaultyTime + 8s; now_ < end;) {
      auto event = events_.extract(events_.begin());
      now_ = event.key();
      event.mapped()();
    }
    check_the_end();
  }

  int complete = 0;

 private:
  struct Home {
    std::optional<broker::Broker> core;
    TimePoint timer = TimePoint::max();
    TimePoint last_heard;
    // Of the retailer with a quota, since this broker started.
    std::vector<TimePoint> calls;
  };

  Millis up_to(Millis limit) { return Millis(random_() % static_cast<std::uint64_t>(limit.count())); }
  bool chance(unsigned percent) { return faulty_ && random_() % 100 < percent; }
  void after(Duration delay, std::function<void()> event) { events_.emplace(now_ + delay, std::move(event)); }

  void transmit(const std::function<void()>& arrive) {
    if (chance(3)) return;
    for (int copies = chance(5) ? 2 : 1; copies > 0; --copies) after(up_to(chance(5) ? 400ms : 5ms), arrive);
  }

  void start_broker(std::size_t index) {
    ++names_;
    homes_.at(index).core.emplace(
        broker::Broker::Options{100, 100'000, cat("run", names_), names_ * 1'000'000, cat(index)});
    homes_.at(index).calls.clear();
  }

  void crash() {
    if (chance(60)) {
      workers_.at(random_() % kWorkers) = cat("worker", ++names_);
      return;
    }
    const std::size_t index = random_() % kBrokers;
    homes_.at(index).core.reset();
    after(up_to(2500ms), [this, index] { start_broker(index); });
  }

  void beat() {
    const Policy plain{.timeout = 1s, .pause_after_failures = 3};
    Policy cached = plain;
    cached.cache = 2s;
    Policy limited = plain;
    limited.rate_limits = {kLimit};
    const wire::Hello hello{{{"cached", 2, "", cached}, {"limited", 2, "", limited}, {"plain", 2, "", plain}}};
    for (std::size_t index = 0; index < kBrokers; ++index) {
      to_broker(index, "frontend", wire::Subscribe{});
      for (const std::string& worker : workers_) to_broker(index, worker, hello);
      if (now_ - homes_.at(index).last_heard > wire::kSilenceLimit) router_.on_directory(index, std::nullopt, now_);
    }
    flush_frontend();
    after(wire::kHeartbeatInterval, [this] { beat(); });
  }

  void to_broker(std::size_t index, const std::string& peer, wire::Message message) {
    if (auto* request = std::get_if<wire::Request>(&message)) request->background = chance(30);
    transmit([=, this] {
      if (!homes_.at(index).core) return;
      homes_.at(index).core->on_message(peer, wire::Role::kAny, message, now_);
      flush_broker(index);
    });
  }

  void flush_broker(std::size_t index) {
    Home& home = homes_.at(index);
    for (const broker::Outgoing& out : home.core->take_outbox()) {
      const auto* job = std::get_if<wire::Job>(&out.message);
      const auto* permit = std::get_if<wire::Permit>(&out.message);
      if ((job != nullptr && job->retailer == "limited") || (permit != nullptr && permit->granted))
        count_call(home.calls);
      if (out.peer == "frontend") transmit([this, index, message = out.message] { at_frontend(index, message); });
      if (job != nullptr) transmit([this, index, worker = out.peer, job = *job] { at_worker(index, worker, job); });
    }
    const TimePoint wakeup = std::max(home.core->next_wakeup(), now_);
    if (wakeup >= home.timer) return;
    home.timer = wakeup;
    after(wakeup - now_, [this, index, &home] {
      if (now_ != home.timer) return;
      home.timer = TimePoint::max();
      if (!home.core) return;
      home.core->on_timer(now_);
      flush_broker(index);
    });
  }

  void count_call(std::vector<TimePoint>& calls) {
    calls.push_back(now_);
    EXPECT_LE(std::ranges::count_if(calls, [&](TimePoint call) { return now_ - call < kLimit.period; }), kLimit.calls);
  }

  void at_worker(std::size_t index, const std::string& worker, const wire::Job& job) {
    if (job.retailer == "limited" && chance(30))
      to_broker(index, worker, wire::PermitRequest{job.job, job.retailer, 500ms});
    after(up_to(chance(10) ? 1000ms : 100ms), [=, this] {
      if (!has(workers_, worker)) return;
      Offer offer = offer_of(job.query.q);
      offer.seller = job.retailer;
      const wire::Outcome failure{chance(50) ? Status::kBusy : Status::kError};
      to_broker(index, worker, wire::JobResult{job.job, job.retailer, chance(10) ? failure : outcome_of({offer})});
    });
  }

  void at_frontend(std::size_t index, const wire::Message& message) {
    homes_.at(index).last_heard = now_;
    if (const auto* reply = std::get_if<wire::Reply>(&message)) router_.on_reply(*reply, now_);
    if (const auto* directory = std::get_if<wire::Directory>(&message)) router_.on_directory(index, *directory, now_);
    flush_frontend();
  }

  void flush_frontend() {
    for (const auto& out : router_.take_outbox()) to_broker(out.broker, "frontend", out.message);
  }

  void search(const std::string& id) {
    const Query query{cat("mug ", random_() % 12)};
    const std::vector<std::string> asked = faulty_ ? kRetailers : std::vector<std::string>{"cached", "plain"};
    const Millis deadline = 400ms + up_to(2600ms);
    const auto options = search::options_of({{"q", query.q}, {"deadline_ms", cat(deadline.count())}}, asked);
    const search::Gather& gather = open_.try_emplace(id, id, options, now_, lexicon()).first->second;
    const auto deliver = [this, id, delivered = std::set<std::size_t>{}](std::size_t retailer,
                                                                         const wire::Outcome& outcome) mutable {
      EXPECT_TRUE(delivered.insert(retailer).second);
      open_.at(id).record(retailer, outcome, now_);
      after(0ms, [this, id] { finish_if_done(id); });
    };
    router_.open({id, query, std::nullopt, gather.cutoff(), asked, deliver}, now_);
    flush_frontend();
    after(gather.cutoff() - now_, [this, id] { finish_if_done(id); });
    // Its client hangs up.
    if (chance(10)) after(up_to(300ms), [this, id] { router_.close(id, now_); });
  }

  void finish_if_done(const std::string& id) {
    const auto found = open_.find(id);
    if (found == open_.end() || !found->second.done(now_)) return;
    search::Gather& gather = found->second;
    gather.close(now_);
    router_.close(id, now_);
    flush_frontend();
    const search::SearchResult result = gather.result(std::make_shared<Rates>());
    EXPECT_LE(now_, result.deadline());
    std::size_t answered = 0;
    for (const auto& report : result.reports) {
      EXPECT_LT(report.status, Status::kPending);
      answered += report.status == Status::kOk ? 1U : 0U;
    }
    EXPECT_EQ(result.ranking.offers.size(), answered);
    for (const ranking::Entry* entry : result.ranking.offers) {
      EXPECT_EQ(entry->offer->title, result.options.query().q);
      EXPECT_EQ(entry->offer->seller, entry->source->retailer);
    }
    complete += result.complete() ? 1 : 0;
    ++finished_;
    open_.erase(found);
  }

  void check_the_end() {
    EXPECT_EQ(finished_, kSearches);
    EXPECT_EQ(router_.open_count(), 0U);
    for (const Home& home : homes_) {
      EXPECT_EQ(home.core.value().cache_bytes(), 0U);
      for (const auto& [name, queue] : home.core->queues()) {
        EXPECT_EQ(queue.jobs().waiting_count() + queue.jobs().running_count() + queue.jobs().caller_count(), 0U)
            << name;
        EXPECT_EQ(queue.slots().all().size(), kWorkers) << name;
        for (const auto& seat : queue.slots().all()) EXPECT_EQ(seat.in_use, 0) << name;
      }
    }
  }

  std::mt19937_64 random_;
  bool faulty_;
  TimePoint now_{1h};
  std::multimap<TimePoint, std::function<void()>> events_;
  std::int64_t names_ = 0;
  std::array<Home, kBrokers> homes_;
  std::array<std::string, kWorkers> workers_;
  search::RequestRouter router_{search::RetailerDirectory(kBrokers, {}), "s"};
  std::map<std::string, search::Gather> open_;
  int finished_ = 0;
};

TEST(Simulation, WithoutFaultsEverySearchIsComplete) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Simulation simulation(seed, false);
    simulation.run();
    EXPECT_EQ(simulation.complete, kSearches) << "seed " << seed;
  }
}

TEST(Simulation, UnderFaultsEverySearchEndsOnceAndNothingLeaks) {
  int complete = 0;
  for (std::uint64_t seed = 0; seed < 400 && !HasFailure(); ++seed) {
    SCOPED_TRACE(cat("seed ", seed));
    Simulation simulation(seed, true);
    simulation.run();
    complete += simulation.complete;
  }
  // Else the faults would be so heavy that nothing was tested.
  EXPECT_GT(complete, 400 * kSearches / 10);
}

}  // namespace
}  // namespace pb
