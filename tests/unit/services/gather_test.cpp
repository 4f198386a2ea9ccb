#include <gmock/gmock.h>

#include "services/frontend/admitted_searches.h"
#include "services/lib/search/ranking_pace.h"
#include "tests/unit/support/searches.h"

namespace pb::search {
namespace {

class GatherTest : public testing::Test {
 protected:
  static constexpr TimePoint kStart{1h};
  static constexpr const char* kBarcode = "4006381333931";

  static Gather make(Parameters::Pairs pairs, const std::vector<std::string>& retailers = {"a", "b"},
                     Duration time_per_offer = {}) {
    pairs.emplace_back("deadline_ms", "300");
    return {"id", options_of(pairs, retailers), kStart, lexicon(), time_per_offer};
  }
  static SearchResult so_far(const Gather& gather) { return gather.result(std::make_shared<Rates>()); }
  static Offer with_barcode(Offer offer, const std::string& gtin = kBarcode) {
    offer.gtin = gtin;
    return offer;
  }

  Gather gather = make({{"q", "mug"}});
};

TEST_F(GatherTest, IsDoneWithTheLastReply) {
  gather.record(0, outcome_of({offer_of("Mug")}), kStart + 5ms);
  EXPECT_FALSE(gather.done(kStart + 5ms));
  gather.record(1, outcome_of({}), kStart + 9ms);
  EXPECT_TRUE(gather.done(kStart + 9ms));
  EXPECT_TRUE(so_far(gather).complete());
}

TEST_F(GatherTest, ClosesALittleBeforeTheDeadlineWithWhatItHas) {
  gather.record(0, outcome_of({offer_of("Mug")}), kStart);
  EXPECT_FALSE(gather.done(kStart + 280ms));
  EXPECT_TRUE(gather.done(kStart + 295ms));
  gather.close(kStart + 295ms);
  gather.record(1, outcome_of({offer_of("Mug", "5")}), kStart + 296ms);
  const SearchResult result = so_far(gather);
  EXPECT_EQ(result.reports[1].status, Status::kTimeout);
  EXPECT_THAT(standings(result), testing::ElementsAre("a 10.00"));
  EXPECT_FALSE(result.complete());
}

TEST_F(GatherTest, KeepsTimeForTheOffersInHand) {
  RankingPace pace;
  pace.learn(10'000, 200ms);
  Gather busy = make({{"q", "mug"}}, {"a", "b"}, pace.time_per_offer());
  const TimePoint before = busy.cutoff();
  busy.record(0, outcome_of(std::vector(500, offer_of("Mug"))), kStart);
  EXPECT_EQ(before - busy.cutoff(), 20ms);
}

TEST_F(GatherTest, CountsARetailerOnce) {
  for (int copy = 0; copy < 2; ++copy) gather.record(0, outcome_of({offer_of("Mug")}), kStart);
  EXPECT_FALSE(gather.done(kStart));
  EXPECT_EQ(so_far(gather).ranking.offers.size(), 1U);
}

TEST_F(GatherTest, AMalformedBodyIsThatRetailersError) {
  gather.record(0, {.body = std::make_shared<const std::string>("{")}, kStart);
  EXPECT_EQ(so_far(gather).reports[0].status, Status::kError);
  EXPECT_EQ(so_far(gather).malformed, 1U);
}

TEST_F(GatherTest, APartialReplyMakesTheResultIncomplete) {
  EXPECT_FALSE(result_of({{"q", "mug"}}, {{.offers = {offer_of("Mug")}, .partial = true}}).complete());
}

TEST_F(GatherTest, AReplyIsAsOldAsItsFile) {
  const RetailerReply reply{.offers = {offer_of("Mug")}, .observed_at = kSearchTime - 72h};
  EXPECT_EQ(result_of({{"q", "mug"}}, {reply}).reports[0].age, 72h);
}

TEST_F(GatherTest, OnlyAWaitAtEveryRetailerIsOverload) {
  wire::Outcome slow = outcome_of({});
  slow.call_time = 190ms;
  gather.record(0, slow, kStart + 200ms);
  gather.record(1, outcome_of({}), kStart + 250ms);
  EXPECT_EQ(frontend::time_queued(so_far(gather), 2, kStart + 255ms), 15ms);

  Gather for_one = make({{"q", "mug"}}, {"a"});
  for_one.record(0, outcome_of({}), kStart + 250ms);
  EXPECT_EQ(frontend::time_queued(so_far(for_one), 2, kStart + 255ms), 5ms);
}

TEST_F(GatherTest, JudgesASaleAtTheTimeOfTheSearch) {
  Offer offer = offer_of("Mug", "10");
  for (const auto& [until, standing] : {std::pair(kSearchTime, "a 7.00"), {kSearchTime - 1s, "a 10.00"}}) {
    offer.sale = {.price = dec("7"), .until = until};
    EXPECT_THAT(standings(result_of({{"q", "mug"}}, {{{offer}}})), testing::ElementsAre(standing));
  }
}

TEST_F(GatherTest, AsksByTitleWhereABarcodeFoundNothing) {
  Gather search = make({{"gtin", kBarcode}}, {"a", "b", "c", "d"});
  search.record(0, outcome_of({with_barcode(offer_of("Lark QT-900 Radio", "50"))}), kStart);
  search.record(1, outcome_of({}), kStart);
  search.record(2, {Status::kError}, kStart);
  EXPECT_FALSE(search.next_round(kStart));

  const TimePoint later = search.next_wakeup(kStart);
  const Gather::Round round = search.next_round(later).value();
  EXPECT_EQ(round.query.q, "Lark QT-900 Radio");
  EXPECT_EQ(round.query.gtin, "");
  EXPECT_THAT(round.retailers, testing::ElementsAre(1));
  EXPECT_FALSE(search.next_round(later));

  const Offer other_barcode = with_barcode(offer_of("Lark QT-900 Radio", "30"), "036000291452");
  search.record(1, outcome_of({offer_of("Lark QT-900 Radio", "45"), other_barcode}), later);
  search.record(3, outcome_of({}), later);
  EXPECT_THAT(search.next_round(later).value().retailers, testing::ElementsAre(3));
  search.close(later);
  const SearchResult result = so_far(search);
  EXPECT_THAT(standings(result), testing::ElementsAre("b 45.00", "a 50.00", "b different_product"));
  EXPECT_EQ(result.ranking.product_count, 1U);
  EXPECT_EQ(result.reports[3].status, Status::kOk);
  EXPECT_TRUE(result.reports[3].partial);
}

TEST_F(GatherTest, HasNoSecondRoundWithoutATitle) {
  Gather search = make({{"q", kBarcode}});
  for (const std::size_t retailer : {0U, 1U}) search.record(retailer, outcome_of({}), kStart);
  EXPECT_FALSE(search.next_round(kStart));
  EXPECT_TRUE(search.done(kStart));
}

}  // namespace
}  // namespace pb::search
