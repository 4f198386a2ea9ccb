#include "services/frontend/admission.h"

#include <gtest/gtest.h>

namespace pb::frontend {
namespace {

constexpr TimePoint kNow{1h};

// How many searches may be open at once.
std::size_t fill(Admission& admission, TimePoint now) {
  std::vector<Admission::Place> places;
  while (auto place = admission.admit(now)) places.push_back(std::move(*place));
  return admission.open_count();
}

TEST(Admission, APlaceIsGivenBackWhenOpeningItsSearchThrows) {
  Admission admission(1);
  const auto open = [&] {
    const auto place = admission.admit(kNow);
    EXPECT_FALSE(admission.admit(kNow));
    throw std::bad_alloc();
  };
  EXPECT_THROW(open(), std::bad_alloc);
  EXPECT_TRUE(admission.admit(kNow));
}

TEST(Admission, SlowRetailersDoNotLowerTheLimit) {
  Admission admission(5000);
  admission.learn({.open_before = 1000, .deadline = 3s, .elapsed = 2900ms, .queued = 10ms}, kNow);
  EXPECT_EQ(fill(admission, kNow), 5000U);
}

TEST(Admission, QueueingLowersTheLimitUntilItHasPassed) {
  Admission admission(5000);
  admission.learn({.open_before = 2000, .deadline = 3s, .elapsed = 2s, .queued = 2s}, kNow);
  EXPECT_EQ(fill(admission, kNow), 1000U);
  EXPECT_EQ(fill(admission, kNow + 1s), 2000U);
  EXPECT_EQ(fill(admission, kNow + 3s), 5000U);
}

TEST(Admission, OneLuckySearchDoesNotRaiseTheLimit) {
  Admission admission(5000);
  admission.learn({.open_before = 2000, .deadline = 3s, .elapsed = 2s, .queued = 2s}, kNow);
  admission.learn({.open_before = 2000, .deadline = 3s, .elapsed = 600ms, .queued = 600ms}, kNow);
  EXPECT_EQ(fill(admission, kNow), 1000U);
}

TEST(Admission, ACrowdGetsAMarginAndLosesRoomOnceMostOfThatIsUsed) {
  EXPECT_EQ(Admission::margin_for(999, 4s), 0s);
  EXPECT_EQ(Admission::margin_for(5000, 4s), 100ms);
  EXPECT_EQ(Admission::margin_for(5000, 300ms), 30ms);
  Admission admission(10'000);
  const auto crowd = admission.admit(kNow, 5000);
  admission.learn({.open_before = 5000, .deadline = 4s, .elapsed = 3940ms}, kNow);
  admission.learn({.open_before = 5000, .deadline = 50ms, .elapsed = 60ms}, kNow);
  EXPECT_TRUE(admission.admit(kNow));
  admission.learn({.open_before = 5000, .deadline = 4s, .elapsed = 3960ms}, kNow);
  EXPECT_FALSE(admission.admit(kNow));
  EXPECT_TRUE(admission.admit(kNow + 500ms));
}

TEST(Admission, AFewSearchesAreNeverRefusedForOverload) {
  Admission admission(5000);
  admission.learn({.open_before = 3, .deadline = 3s, .elapsed = 2s, .queued = 2s}, kNow);
  EXPECT_EQ(fill(admission, kNow), Admission::kLimitMin);
}

}  // namespace
}  // namespace pb::frontend
