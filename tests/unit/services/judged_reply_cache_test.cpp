#include <gmock/gmock.h>

#include "tests/unit/support/searches.h"

namespace pb::search {
namespace {

using testing::ElementsAre;

class JudgedReplyCacheTest : public testing::Test {
 protected:
  // A search of one retailer, whose reply the broker fetched at `fetched` and has cached since.
  SearchResult search(const Parameters::Pairs& pairs, wire::Outcome outcome, TimePoint fetched = TimePoint(1h)) {
    outcome.age = to_millis((now += 1min) - fetched);
    Gather gather("id", options_of(pairs, {"a"}), now, lexicon(), {}, &cache);
    gather.record(0, outcome, now);
    return gather.result(std::make_shared<Rates>());
  }
  static const ranking::JudgedReply* reply_of(const SearchResult& result) {
    return result.ranking.storage->replies.at(0).get();
  }
  static wire::Outcome mugs(std::string_view price = "10") {
    return outcome_of({offer_of("Tin Mug", price), offer_of("Enamel Mug", "12")});
  }

  TimePoint now{2h};
  JudgedReplyCache cache{64 * kKiB};
};

TEST_F(JudgedReplyCacheTest, JudgesACachedReplyOnceAndCostsItForEachBuyer) {
  const SearchResult first = search({{"q", "mug"}}, mugs());
  const SearchResult second = search({{"q", "mug"}, {"quantity", "3"}}, mugs());
  EXPECT_EQ(reply_of(first), reply_of(second));
  EXPECT_THAT(standings(second), ElementsAre("a 30.00", "a 36.00"));
}

TEST_F(JudgedReplyCacheTest, JudgesAgainForAnotherReplyOrFilter) {
  search({{"q", "mug"}}, mugs());
  EXPECT_THAT(standings(search({{"q", "mug"}}, mugs("9"))), ElementsAre("a 9.00", "a 12.00"));
  const SearchResult filtered = search({{"q", "mug"}, {"exclude", "tin"}}, mugs("9"));
  EXPECT_THAT(standings(filtered), ElementsAre("a 12.00"));
  EXPECT_EQ(filtered.reports[0].offer_count, 2U);
  EXPECT_THAT(standings(search({{"q", "mug"}}, mugs("9"))), ElementsAre("a 9.00", "a 12.00"));
}

TEST_F(JudgedReplyCacheTest, TakesTheSameBytesFromALaterCallForANewReply) {
  const SearchResult first = search({{"q", "mug"}}, mugs());
  EXPECT_NE(reply_of(first), reply_of(search({{"q", "mug"}}, mugs(), TimePoint(90min))));
}

TEST_F(JudgedReplyCacheTest, KeepsTheRepliesUsedLastWithinItsLimit) {
  const SearchResult unused = search({{"q", "tin mug"}}, mugs());
  const SearchResult popular = search({{"q", "mug"}}, mugs());
  for (int other = 0; other < 100; ++other) {
    search({{"q", cat("mug ", other)}}, mugs());
    ASSERT_EQ(reply_of(popular), reply_of(search({{"q", "mug"}}, mugs())));
  }
  EXPECT_NE(reply_of(unused), reply_of(search({{"q", "tin mug"}}, mugs())));
}

}  // namespace
}  // namespace pb::search
