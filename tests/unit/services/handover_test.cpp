#include "services/broker/handover.h"

#include <gtest/gtest.h>

#include "services/lib/search/retailer_directory.h"

namespace pb::broker {
namespace {

constexpr TimePoint kHandoverStart = TimePoint{} + 1h;
constexpr Handover::Load kConnectedLoad{.has_frontend = true, .has_worker = true};

TEST(Handover, IsReadyOnceEveryoneHasHadTimeToConnect) {
  Handover handover;
  handover.on_heartbeat(kConnectedLoad, kHandoverStart);
  handover.on_heartbeat(kConnectedLoad, kHandoverStart + 1s);
  EXPECT_FALSE(handover.readiness(kHandoverStart + Handover::kConnectTime - 1ms));
  EXPECT_TRUE(handover.readiness(kHandoverStart + Handover::kConnectTime));

  handover.on_heartbeat({.has_frontend = true}, kHandoverStart + 10s);
  handover.on_heartbeat(kConnectedLoad, kHandoverStart + 11s);
  EXPECT_FALSE(handover.readiness(kHandoverStart + 12s));
}

TEST(Handover, StaysWhileRequestsStillArrive) {
  Handover handover;
  handover.begin_leaving(kHandoverStart);
  EXPECT_FALSE(handover.may_exit(kConnectedLoad, kHandoverStart));
  handover.on_request(kHandoverStart + 2s);
  EXPECT_FALSE(handover.may_exit(kConnectedLoad, kHandoverStart + 2s + wire::kHeartbeatInterval - 1ms));
  EXPECT_TRUE(handover.may_exit(kConnectedLoad, kHandoverStart + 2s + wire::kHeartbeatInterval));
}

TEST(Handover, WaitsForJobsOnlyUpToItsLimit) {
  const Handover::Load busy{.has_frontend = true, .has_worker = true, .has_jobs = true};
  Handover handover;
  handover.begin_leaving(kHandoverStart);
  EXPECT_FALSE(handover.may_exit(busy, kHandoverStart + Handover::kDrainTimeMax - 1ms));
  EXPECT_TRUE(handover.may_exit(busy, kHandoverStart + Handover::kDrainTimeMax));
}

TEST(Handover, ALeavingBrokerIsTheHomeOnlyWhileNoOtherHasAWorker) {
  for (const std::size_t leaving : {0U, 1U}) {
    search::RetailerDirectory directory(2, {});
    const auto report = [&](std::size_t broker, std::int64_t workers) {
      directory.update(broker,
                       wire::Directory{.retailers = {{.name = "acme", .workers = workers}},
                                       .broker = std::to_string(broker),
                                       .leaving = broker == leaving},
                       kHandoverStart);
    };
    report(leaving, 1);
    report(1 - leaving, 0);
    EXPECT_EQ(directory.find("acme")->home, leaving);
    report(1 - leaving, 1);
    EXPECT_EQ(directory.find("acme")->home, 1 - leaving);
  }
}

}  // namespace
}  // namespace pb::broker
