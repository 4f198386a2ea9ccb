#include "proto/call_ledger.h"

#include <gtest/gtest.h>

namespace pb::wire {
namespace {

constexpr TimePoint kLedgerStart{100h};
constexpr std::array<RateLimit, 2> kSecondAndDay = {{{5, 1s}, {1000, 24h}}};

std::int64_t new_calls(CallLedger& ledger, const Usage& usage, TimePoint now) {
  std::int64_t sum = 0;
  ledger.merge(usage, now, [&](TimePoint /*made*/, std::int64_t calls) { sum += calls; });
  return sum;
}

TEST(CallLedger, CountsEachCallOnceByWhateverWayItComes) {
  CallLedger first("a");
  CallLedger relay("w");
  CallLedger second("b");
  first.record_call(kSecondAndDay, kLedgerStart);
  const Usage early = first.usage(kLedgerStart);
  EXPECT_EQ(new_calls(second, early, kLedgerStart), 1);

  const TimePoint later = kLedgerStart + 1min;
  first.record_call(kSecondAndDay, later);
  first.record_call(kSecondAndDay, later);
  relay.merge(first.usage(later), later);
  EXPECT_EQ(new_calls(second, relay.usage(later), later), 2);
  EXPECT_EQ(new_calls(second, first.usage(later), later), 0);
  EXPECT_EQ(new_calls(second, early, later), 0);
  EXPECT_EQ(new_calls(first, second.usage(later), later), 0);
}

TEST(CallLedger, StaysSmallAndMovesACallOnlyALittleLater) {
  CallLedger ledger("a");
  std::vector<TimePoint> made;
  for (int i = 0; i < 1000; ++i) ledger.record_call(kSecondAndDay, made.emplace_back(kLedgerStart + i * 80s));
  EXPECT_LE(ledger.usage(made.back()).at(0).recent.size(), 20U);
  std::size_t index = 0;
  ledger.for_each_call([&](TimePoint noted, std::int64_t calls) {
    for (; calls > 0; --calls, ++index) {
      EXPECT_GE(noted, made.at(index));
      EXPECT_LE(noted, made.at(index) + 90min);
    }
  });
  EXPECT_EQ(index, made.size());
}

TEST(CallLedger, APauseDoesNotGrowByBeingPassedToAndFro) {
  CallLedger broker("a");
  CallLedger worker("w");
  broker.record_pause("settings", 10s, kLedgerStart);
  for (TimePoint now = kLedgerStart; now < kLedgerStart + 20s; now += 1s) {
    worker.merge(broker.usage(now), now + 400ms);
    broker.merge(worker.usage(now + 400ms), now + 800ms);
  }
  EXPECT_EQ(broker.paused_until("settings"), kLedgerStart + 10s);
  EXPECT_EQ(worker.paused_until("settings"), kLedgerStart + 10'400ms);
  EXPECT_LT(worker.paused_until("corrected"), kLedgerStart);
  EXPECT_TRUE(worker.usage(kLedgerStart + 11s).empty());
}

}  // namespace
}  // namespace pb::wire
