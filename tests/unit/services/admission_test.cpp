#include "services/frontend/admission.h"

#include <gtest/gtest.h>

namespace pb::frontend {
namespace {

constexpr TimePoint kNow{1h};

std::size_t fill(Admission& admission, TimePoint now) {
  while (admission.admit(now)) continue;
  return admission.open_count();
}

TEST(Admission, SlowRetailersDoNotLowerTheLimit) {
  Admission admission(5000);
  admission.learn({.place = 1000, .deadline = 3s, .elapsed = 2900ms, .queued = 10ms}, kNow);
  EXPECT_EQ(fill(admission, kNow), 5000U);
  admission.leave();
  EXPECT_TRUE(admission.admit(kNow));
}

TEST(Admission, QueueingLowersTheLimitUntilItHasPassed) {
  Admission admission(5000);
  admission.learn({.place = 2000, .deadline = 3s, .elapsed = 2s, .queued = 2s}, kNow);
  EXPECT_EQ(fill(admission, kNow), 1000U);
  EXPECT_EQ(fill(admission, kNow + 1s), 2000U);
  EXPECT_EQ(fill(admission, kNow + 3s), 5000U);
}

TEST(Admission, OneLuckySearchDoesNotRaiseTheLimit) {
  Admission admission(5000);
  admission.learn({.place = 2000, .deadline = 3s, .elapsed = 2s, .queued = 2s}, kNow);
  admission.learn({.place = 2000, .deadline = 3s, .elapsed = 600ms, .queued = 600ms}, kNow);
  EXPECT_EQ(fill(admission, kNow), 1000U);
}

TEST(Admission, AFewSearchesAreNeverRefusedForOverload) {
  Admission admission(5000);
  admission.learn({.place = 3, .deadline = 3s, .elapsed = 2s, .queued = 2s}, kNow);
  EXPECT_EQ(fill(admission, kNow), Admission::kLimitMin);
}

}  // namespace
}  // namespace pb::frontend
