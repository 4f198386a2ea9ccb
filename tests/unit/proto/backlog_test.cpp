#include "proto/transport/backlog.h"

#include <gtest/gtest.h>

namespace pb::wire {
namespace {

constexpr Backlog::Limits kSmallBacklog{.peer_bytes = 100'000, .total_bytes = 150'000, .healthy_bytes = 20'000};

Frames bulky_frames() { return {"{}", std::make_shared<const std::string>(10'000, 'x')}; }

std::vector<Backlog::Charge> fill(Backlog& backlog, const std::string& peer) {
  std::vector<Backlog::Charge> charges;
  while (auto charge = backlog.admit(peer, bulky_frames())) charges.push_back(std::move(charge));
  return charges;
}

TEST(Backlog, RefusesAFullPeerUntilItsMessagesHaveLeft) {
  Backlog backlog(kSmallBacklog);
  auto waiting = fill(backlog, "frozen");
  EXPECT_EQ(waiting.size(), 10U);
  EXPECT_TRUE(backlog.admit("other", bulky_frames()));
  waiting.pop_back();
  EXPECT_TRUE(backlog.admit("frozen", bulky_frames()));
}

TEST(Backlog, ManyFrozenPeersShareOneLimitAndLeaveRoomForAHealthyOne) {
  Backlog backlog(kSmallBacklog);
  const auto first = fill(backlog, "a");
  const auto second = fill(backlog, "b");
  EXPECT_EQ(second.size(), 5U);
  EXPECT_EQ(fill(backlog, "healthy").size(), 2U);
}

TEST(Backlog, OneBodyForManySearchesCountsOnce) {
  Backlog backlog(kSmallBacklog);
  const Frames shared = bulky_frames();
  std::vector<Backlog::Charge> charges;
  for (int i = 0; i < 300; ++i) EXPECT_TRUE(charges.emplace_back(backlog.admit("frontend", shared)));
}

}  // namespace
}  // namespace pb::wire
