#include "services/broker/broker.h"

#include <gmock/gmock.h>

#include "common/infra/base/text.h"
#include "tests/unit/support/offers.h"

namespace pb::broker {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class BrokerTest : public testing::Test {
 protected:
  void join_worker(const Peer& worker, std::int64_t slots, wire::Announcement more = {}, Millis uptime = 0ms) {
    more.name = "shop";
    more.slots = slots;
    more.policy = policy;
    alive[worker] = {{std::move(more)}, uptime};
    send(worker, alive[worker]);
  }
  void ask(const std::string& id, const std::string& q, Millis budget = 10s) {
    send("frontend", wire::Request{id, "shop", {q}, budget});
  }
  void ask_in_background(const std::string& q, Millis budget = 10s) {
    send("frontend",
         wire::Request{.search_id = q, .retailer = "shop", .query = {q}, .budget = budget, .background = true});
  }
  void finish(std::size_t job, wire::Outcome outcome = outcome_of({})) {
    send(jobs.at(job).first, wire::JobResult{jobs.at(job).second.job, "shop", std::move(outcome)});
  }
  void send(const Peer& peer, wire::Message message) {
    broker.on_message(peer, wire::Role::kAny, std::move(message), now);
    collect();
  }
  void pass(Duration time) {
    for (const TimePoint end = now + time; now < end;) {
      now += 10ms;
      for (const auto& [worker, hello] : alive) send(worker, hello);
      broker.on_timer(now);
      collect();
    }
  }
  std::vector<std::string> dispatched() const {
    std::vector<std::string> lines;
    lines.reserve(jobs.size());
    for (const auto& [worker, job] : jobs) lines.push_back(cat(worker, ' ', job.query.q));
    return lines;
  }

  Policy policy;
  TimePoint now{1h};
  Broker broker{{.callers_max = 20, .cache_bytes = 10'000, .instance = "test"}};
  std::map<Peer, wire::Hello> alive;
  std::vector<std::pair<Peer, wire::Job>> jobs;
  std::vector<std::string> replies;
  std::vector<bool> permits;

 private:
  void collect() {
    for (const auto& [peer, message] : broker.take_outbox()) {
      if (const auto* job = std::get_if<wire::Job>(&message)) jobs.emplace_back(peer, *job);
      if (const auto* permit = std::get_if<wire::Permit>(&message)) permits.push_back(permit->granted);
      if (const auto* reply = std::get_if<wire::Reply>(&message))
        replies.push_back(cat(reply->search_id, ' ', kStatusNames[reply->outcome.status]));
    }
  }
};

TEST_F(BrokerTest, WithoutAWorkerIsUnavailableAtOnce) {
  ask("1", "mug");
  EXPECT_THAT(replies, ElementsAre("1 unavailable"));
}

TEST_F(BrokerTest, QueuesBeyondTheSlotsAndGivesALateWorkerWorkAtOnce) {
  join_worker("w1", 1);
  for (const char* q : {"a", "b", "c"}) ask(q, q);
  EXPECT_THAT(dispatched(), ElementsAre("w1 a"));
  join_worker("w2", 1);
  finish(1);
  EXPECT_THAT(dispatched(), ElementsAre("w1 a", "w2 b", "w2 c"));
  EXPECT_THAT(replies, ElementsAre("b ok"));
}

TEST_F(BrokerTest, ARequestWhoseCallersHaveGoneExpiresInTheQueue) {
  join_worker("w", 1);
  ask("1", "a");
  ask("2", "b", 100ms);
  pass(200ms);
  finish(0);
  EXPECT_THAT(dispatched(), ElementsAre("w a"));
}

TEST_F(BrokerTest, MergedCallersKeepTheirOwnDeadlines) {
  join_worker("w", 4);
  ask("hasty", "mug", 100ms);
  ask("patient", "mug");
  pass(200ms);
  finish(0);
  EXPECT_EQ(jobs.size(), 1U);
  EXPECT_THAT(replies, ElementsAre("patient ok"));
}

TEST_F(BrokerTest, ASilentWorkersJobGoesOnceToAnother) {
  for (const char* worker : {"w1", "w2", "w3"}) join_worker(worker, 1);
  ask("1", "mug");
  for (std::size_t lost = 0; lost < 2; ++lost) {
    alive.erase(jobs.at(lost).first);
    pass(2s);
  }
  EXPECT_EQ(jobs.size(), 2U);
  EXPECT_THAT(replies, ElementsAre("1 error"));
  finish(0);
  EXPECT_EQ(broker.stats().unknown_results, 1U);
}

TEST_F(BrokerTest, BusyIsRequeuedAndNoFailure) {
  policy.pause_after_failures = 1;
  join_worker("w", 1);
  ask("1", "mug");
  finish(0, {Status::kBusy});
  pass(100ms);
  finish(1);
  EXPECT_THAT(replies, ElementsAre("1 ok"));
}

TEST_F(BrokerTest, TheRetryOfABusyWorkerSurvivesAnEarlierWakeup) {
  join_worker("w", 1);
  broker.on_timer(now);
  ask("1", "mug");
  finish(0, {Status::kBusy});
  broker.on_timer(now + 1ms);
  EXPECT_EQ(broker.next_wakeup(), now + RetailerQueue::kBusyRetry);
}

TEST_F(BrokerTest, AReplyIsCachedUnderTheSettingsThatItsCallStartedWith) {
  policy.cache = 1min;
  join_worker("w", 1, {.digest = "old"});
  ask("1", "mug");
  join_worker("w", 1, {.digest = "new"});
  finish(0);
  ask("2", "mug");
  EXPECT_EQ(jobs.size(), 2U);
}

TEST_F(BrokerTest, ACancelledRequestMakesNoCallUnlessAnotherSearchSharesIt) {
  join_worker("w", 1);
  ask("running", "a");
  ask("alone", "b");
  ask("sharing", "c");
  ask("staying", "c");
  for (const char* id : {"running", "alone", "sharing", "unknown"}) send("frontend", wire::Cancel{id, "shop"});
  finish(0);
  finish(1);
  EXPECT_THAT(dispatched(), ElementsAre("w a", "w c"));
  EXPECT_THAT(replies, ElementsAre("staying ok"));
}

TEST_F(BrokerTest, ACancelledJobIsNotRetriedWhenItsWorkerIsLost) {
  join_worker("w1", 1);
  ask("1", "a");
  join_worker("w2", 1);
  send("frontend", wire::Cancel{"1", "shop"});
  alive.erase("w1");
  pass(2s);
  EXPECT_THAT(dispatched(), ElementsAre("w1 a"));
}

TEST_F(BrokerTest, AnOldWorkerThatReconnectsDoesNotBringBackItsLimits) {
  policy.rate_limits = {{1, 1h}};
  join_worker("new", 1);
  policy.rate_limits = {};
  join_worker("old", 1, {}, 1h);
  ask("1", "a");
  ask("2", "b");
  EXPECT_THAT(replies, ElementsAre("2 rate_limited"));
}

TEST_F(BrokerTest, ACorrectedWorkerNeitherInheritsAPauseNorGetsOneFromTheOld) {
  policy.pause_after_failures = 1;
  join_worker("old", 2, {.digest = "wrong"}, 1h);
  ask("1", "a");
  ask("2", "b");
  finish(0, {Status::kError});
  join_worker("new", 4, {.digest = "right"});
  finish(1, {Status::kError});
  ask("3", "c");
  EXPECT_THAT(dispatched(), ElementsAre("old a", "old b", "new c"));
}

TEST_F(BrokerTest, AWorkerOnStandbyAnswersOnlyAloneAndCausesNoPause) {
  policy.pause_after_failures = 1;
  join_worker("bad", 4, {.standby = true});
  ask("1", "a");
  finish(0, {Status::kError});
  join_worker("good", 1, {}, 1h);
  ask("2", "b");
  ask("3", "c");
  finish(1);
  EXPECT_THAT(dispatched(), ElementsAre("bad a", "good b", "good c"));
}

TEST_F(BrokerTest, AnErrorOfAHealthyShopCausesNoPause) {
  policy.pause_after_failures = 1;
  join_worker("w", 1);
  ask("1", "a");
  finish(0, {.status = Status::kError, .shop_is_healthy = true});
  ask("2", "b");
  EXPECT_EQ(jobs.size(), 2U);
}

TEST_F(BrokerTest, AwayFromTheHomeAJobGrantsNoCallAndAPermitWaits) {
  policy.rate_limits = {{1, 1h}};
  join_worker("cut off", 4);
  join_worker("w", 1, {.home = wire::QuotaHome::kElsewhere});
  ask("1", "a");
  send("cut off", wire::PermitRequest{1, "shop", 10s});
  EXPECT_THAT(dispatched(), ElementsAre("w a"));
  EXPECT_TRUE(jobs.at(0).second.needs_permit);

  join_worker("w", 1, {.home = wire::QuotaHome::kMovedHere});
  pass(RetailerQuota::kHandover - 10ms);
  EXPECT_THAT(permits, IsEmpty());
  pass(10ms);
  EXPECT_THAT(permits, ElementsAre(true));
}

TEST_F(BrokerTest, BackgroundWorkWaitsBehindSearchesButGetsEveryFifthCall) {
  join_worker("w", 1);
  for (const char* q : {"x", "y", "z"}) ask_in_background(q);
  for (const char* q : {"1", "2", "3", "4", "5", "6"}) ask(q, q);
  std::string order;
  for (std::size_t job = 0; job < 9; ++job) {
    order += jobs.at(job).second.query.q;
    finish(job);
  }
  EXPECT_EQ(order, "x1234y56z");
}

TEST_F(BrokerTest, BackgroundWorkLeavesSearchesAQuarterOfTheSlotsAndOfTheQueue) {
  join_worker("w", 4);
  for (int i = 0; i < 16; ++i) ask_in_background(cat("b", i));
  EXPECT_THAT(replies, ElementsAre("b15 overloaded"));
  ask("1", "mug");
  EXPECT_THAT(dispatched(), ElementsAre("w b0", "w b1", "w b2", "w mug"));
}

TEST_F(BrokerTest, ASearchThatJoinsABackgroundJobRaisesIt) {
  join_worker("w", 2);
  for (const char* q : {"x", "y", "z"}) ask_in_background(q);
  ask("1", "z");
  finish(1);
  EXPECT_THAT(dispatched(), ElementsAre("w x", "w z"));
  EXPECT_THAT(replies, ElementsAre("z ok", "1 ok"));
}

TEST_F(BrokerTest, BackgroundWorkLeavesSearchesAQuarterOfTheQuota) {
  policy.rate_limits = {{8, 1h}};
  join_worker("w", 100);
  for (int i = 0; i < 7; ++i) ask_in_background(cat("b", i));
  for (const char* q : {"1", "2", "3"}) ask(q, q);
  EXPECT_EQ(jobs.size(), 8U);
  EXPECT_THAT(replies, ElementsAre("b6 rate_limited", "3 rate_limited"));
}

TEST_F(BrokerTest, BackgroundWorkHasAnEighthOfTheQuotaHoweverMuchSearchesUse) {
  policy.rate_limits = {{8, 1h}};
  join_worker("w", 100);
  for (int i = 0; i < 6; ++i) ask(cat(i), cat(i));
  for (const char* q : {"x", "y"}) ask_in_background(q);
  EXPECT_EQ(dispatched().back(), "w x");
  EXPECT_THAT(replies, ElementsAre("y rate_limited"));
}

TEST_F(BrokerTest, BackgroundWorkIsPacedByItsTurns) {
  policy.rate_limits = {{4, 1s}};
  join_worker("w", 100);
  for (int i = 0; i < 9; ++i) ask_in_background(cat("b", i));
  for (const std::size_t expected : {3U, 6U, 9U}) {
    EXPECT_EQ(jobs.size(), expected);
    pass(1100ms);
  }
}

TEST_F(BrokerTest, CachesForItsTime) {
  policy.cache = 2s;
  join_worker("w", 1);
  ask("1", "mug");
  finish(0);
  pass(1900ms);
  ask("2", "mug");
  pass(200ms);
  ask("3", "mug");
  EXPECT_THAT(replies, ElementsAre("1 ok", "2 ok"));
  EXPECT_EQ(jobs.size(), 2U);
}

TEST_F(BrokerTest, PermitsAndJobsShareOneQuota) {
  policy.rate_limits = {{2, 1s}};
  join_worker("w", 4);
  ask("1", "a");
  send("w", wire::PermitRequest{1, "shop", 10s});
  send("w", wire::PermitRequest{2, "shop", 500ms});
  ask("hasty", "b", 500ms);
  ask("patient", "c");
  pass(990ms);
  EXPECT_THAT(permits, ElementsAre(true, false));
  EXPECT_THAT(replies, ElementsAre("hasty rate_limited"));
  EXPECT_EQ(jobs.size(), 1U);
  pass(100ms);
  EXPECT_THAT(dispatched(), ElementsAre("w a", "w c"));
}

TEST_F(BrokerTest, PausesForGrowingPeriodsWithOneTrialEach) {
  policy.pause_after_failures = 1;
  join_worker("w", 4);
  ask("1", "a");
  finish(0, {Status::kError});
  pass(Pause::kFirstPeriod);
  ask("trial", "b");
  ask("meanwhile", "c");
  finish(1, {Status::kError});
  pass(Pause::kFirstPeriod);
  ask("early", "d");
  pass(Pause::kFirstPeriod);
  ask("next", "e");
  finish(2);
  EXPECT_THAT(replies, ElementsAre("1 error", "meanwhile paused", "trial error", "early paused", "next ok"));
}

TEST_F(BrokerTest, UnderOverloadSpendsSlotsOnWhatCanStillFinish) {
  join_worker("w", 2);
  ask("1", "a");
  ask("2", "b");
  ask("doomed", "c", 1200ms);
  ask("fresh", "d");
  pass(1s);
  finish(0);
  EXPECT_THAT(dispatched(), ElementsAre("w a", "w b", "w d"));
  EXPECT_THAT(replies, ElementsAre("1 ok", "doomed overloaded"));
}

TEST_F(BrokerTest, TakesBackASlotThatAWorkerNeverReturns) {
  policy.timeout = 1s;
  join_worker("w", 1);
  ask("1", "a");
  ask("2", "b");
  pass(2500ms);
  EXPECT_THAT(replies, ElementsAre("1 timeout"));
  EXPECT_EQ(jobs.size(), 2U);
}

TEST_F(BrokerTest, CountsMessagesThatOnlyItMaySend) {
  for (const wire::Message& message :
       std::vector<wire::Message>{wire::Reply{}, wire::Directory{}, wire::Welcome{}, wire::Job{}, wire::Permit{}})
    send("peer", message);
  EXPECT_EQ(broker.stats().forbidden, 5U);
  EXPECT_THAT(replies, IsEmpty());
}

TEST(ReplyCache, StaysWithinItsBytesByDroppingTheLeastUsed) {
  ReplyCache cache(25'000);
  const auto body = std::make_shared<const std::string>(10'000, 'x');
  cache.put("a", body, {}, 1h);
  cache.put("b", body, {}, 1h);
  EXPECT_TRUE(cache.find("a", 1h, {}));
  cache.put("c", body, {}, 1h);
  EXPECT_TRUE(cache.find("a", 1h, {}));
  EXPECT_FALSE(cache.find("b", 1h, {}));
  EXPECT_LE(cache.bytes(), 25'000U);
}

}  // namespace
}  // namespace pb::broker
