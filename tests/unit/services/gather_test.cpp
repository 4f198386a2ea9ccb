#include "services/lib/search/gather.h"

#include <gtest/gtest.h>

#include "tests/unit/support/offers.h"

namespace pb::search {
namespace {

class GatherTest : public testing::Test {
 protected:
  static Gather make(UtcTime time = {}) {
    return {"id",
            {.query = {"mug"}, .buyer = {.time = time}, .retailers = {"a", "b"}, .deadline = 300ms},
            kStart,
            lexicon(),
            std::make_shared<Rates>()};
  }
  static constexpr TimePoint kStart{1h};
  Gather gather = make();
};

TEST_F(GatherTest, IsDoneWithTheLastReply) {
  gather.record(0, outcome_of({offer_of("Mug")}), kStart + 5ms);
  EXPECT_FALSE(gather.done(kStart + 5ms));
  gather.record(1, outcome_of({}), kStart + 9ms);
  EXPECT_TRUE(gather.done(kStart + 9ms));
  EXPECT_TRUE(gather.complete());
}

TEST_F(GatherTest, ClosesALittleBeforeTheDeadlineWithWhatItHas) {
  gather.record(0, outcome_of({offer_of("Mug")}), kStart);
  EXPECT_FALSE(gather.done(kStart + 280ms));
  EXPECT_TRUE(gather.done(kStart + 295ms));
  gather.close(kStart + 295ms);
  gather.record(1, outcome_of({offer_of("Mug", "5")}), kStart + 296ms);
  EXPECT_EQ(gather.reports()[1].status, Status::kTimeout);
  EXPECT_EQ(gather.rank().offers.size(), 1U);
  EXPECT_FALSE(gather.complete());
}

TEST_F(GatherTest, CountsARetailerOnce) {
  for (int copy = 0; copy < 2; ++copy) gather.record(0, outcome_of({offer_of("Mug")}), kStart);
  EXPECT_FALSE(gather.done(kStart));
  EXPECT_EQ(gather.rank().offers.size(), 1U);
}

TEST_F(GatherTest, AMalformedBodyIsThatRetailersError) {
  gather.record(0, {.body = std::make_shared<const std::string>("{")}, kStart);
  EXPECT_EQ(gather.reports()[0].status, Status::kError);
  EXPECT_EQ(gather.malformed(), 1U);
}

TEST_F(GatherTest, ASlowShopOrOneBusyRetailerIsNoQueueing) {
  wire::Outcome slow = outcome_of({});
  slow.call_time = 190ms;
  gather.record(0, slow, kStart + 200ms);
  gather.record(1, outcome_of({}), kStart + 250ms);
  EXPECT_EQ(gather.time_queued(kStart + 255ms), 15ms);
}

TEST_F(GatherTest, JudgesASaleAtTheTimeOfTheSearch) {
  Offer offer = offer_of("Mug", "10");
  offer.sale = {.price = dec("7"), .until = UtcTime{100s}};
  const wire::Outcome cached = outcome_of({offer});
  for (const auto& [time, total] : {std::pair(100s, "7"), {101s, "10"}}) {
    Gather search = make(UtcTime{time});
    search.record(0, cached, kStart);
    EXPECT_EQ(search.rank().offers.at(0).total, dec(total));
  }
}

}  // namespace
}  // namespace pb::search
