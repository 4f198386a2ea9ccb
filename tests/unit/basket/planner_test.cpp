#include <gmock/gmock.h>

#include "common/domain/measure/contents.h"
#include "tests/unit/basket/support.h"

namespace pb::basket {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Terms ships_for(std::string_view cost) { return {.shipping = dec(cost)}; }

Offer with_stock(Offer offer, std::int64_t stock) {
  offer.stock = stock;
  return offer;
}

std::vector<RetailerReply> three_shops() {
  return {{{part("QX100", "20"), part("QY200", "30"), part("QZ300", "45")},
           {.shipping = dec("8"), .free_shipping_from = dec("90")}},
          {{part("QX100", "18"), part("QY200", "33"), part("QZ300", "46")}, ships_for("8")},
          {{part("QX100", "22"), part("QY200", "29"), part("QZ300", "47")}, ships_for("8")}};
}

std::vector<ListLine> three_lines() { return {line_for("QX100"), line_for("QY200"), line_for("QZ300")}; }

TEST(Basket, OneOrderThatShipsFreeBeatsTheCheapestForEachLine) {
  const PlannedList list(three_lines(), three_shops());
  EXPECT_THAT(list.items(), ElementsAre("a: 1 x QX100 for 0", "a: 1 x QY200 for 1", "a: 1 x QZ300 for 2"));
  EXPECT_EQ(list.total(), dec("95"));
  EXPECT_TRUE(list.planned.proven);
  EXPECT_EQ(list.planned.cheapest_each.value().total, dec("116"));
  std::vector<std::string> single;
  single.reserve(list.planned.single.size());
  for (const auto& [retailer, plan] : list.planned.single) single.push_back(cat(retailer, ' ', plan.total.to_string()));
  EXPECT_THAT(single, ElementsAre("a 95", "b 105", "c 106"));
}

TEST(Basket, ASolverThatSaysNothingLeavesTheLocalSearchsPlanUnproven) {
  const PlannedList list(three_lines(), three_shops(), {.solve = [](const Program&, double) { return Solution{}; }});
  EXPECT_EQ(list.total(), dec("95"));
  EXPECT_FALSE(list.planned.proven);
  EXPECT_EQ(list.planned.lower_bound, dec("92"));
}

TEST(Basket, ASolversPlanThatBreaksTheRulesIsNeitherTakenNorBelieved) {
  const auto buys_nothing = [](const Program& program, double) {
    return Solution{std::vector<double>(program.columns.size()), 0, true};
  };
  const PlannedList list(three_lines(), three_shops(), {.solve = buys_nothing});
  EXPECT_EQ(list.total(), dec("95"));
  EXPECT_FALSE(list.planned.proven);
}

TEST(Basket, WithNoTimeAtAllEveryLineIsStillCovered) {
  const PlannedList list(three_lines(), three_shops(), {.time_used = 1});
  EXPECT_THAT(list.planned.best.covered, testing::Each(true));
  EXPECT_FALSE(list.planned.proven);
}

TEST(Basket, SaysWhyMoreIsBoughtThanAskedFor) {
  Offer pack = part("QX100", "3");
  pack.pack_size = 10;
  Offer with_break = part("QY200", "1");
  with_break.breaks = {{10, dec("0.5")}};
  EXPECT_THAT(PlannedList({line_for("QX100", 12), line_for("QY200", 8)}, {{{pack, with_break}}}).items(),
              ElementsAre("a: 2 x QX100 for 0 (pack)", "a: 10 x QY200 for 1 (break)"));
  const std::vector<Offer> cheap = {part("QX100", "2")};
  EXPECT_THAT(
      PlannedList({line_for("QX100", 9)}, {{cheap, {.shipping = dec("5"), .free_shipping_from = dec("20")}}}).items(),
      ElementsAre("a: 10 x QX100 for 0 (free_shipping)"));
  EXPECT_THAT(PlannedList({line_for("QX100")}, {{cheap, {.min_order_value = dec("9")}}}).items(),
              ElementsAre("a: 5 x QX100 for 0 (minimum_order)"));
}

TEST(Basket, TellsWhatAnOrderLacksToShipFree) {
  const PlannedList list({line_for("QX100")},
                         {{{part("QX100", "12.30")}, {.shipping = dec("5"), .free_shipping_from = dec("49.99")}}});
  EXPECT_EQ(list.planned.best.orders.at(0).to_free_shipping, dec("37.69"));
}

TEST(Basket, TwoLinesShareAnOffersBreaksAndStock) {
  Offer offer = with_stock(part("QX100", "2"), 10);
  offer.breaks = {{10, dec("1")}};
  const PlannedList list({line_for("QX100", 6), line_for("QX100", 6)}, {{{offer}}, {{part("QX100", "3")}}});
  EXPECT_EQ(list.total(), dec("16"));
  EXPECT_TRUE(list.planned.proven);
}

TEST(Basket, ALineThatCannotBeHadInFullIsNotBoughtInPart) {
  const PlannedList list({line_for("QX100", 6), line_for("QY200")},
                         {{{with_stock(part("QX100", "2"), 5), part("QY200", "3")}}});
  EXPECT_THAT(list.items(), ElementsAre("a: 1 x QY200 for 1"));
  EXPECT_TRUE(list.planned.proven);
}

TEST(Basket, WithFewRetailersMoreLinesGoBeforeALowerTotal) {
  const std::vector<RetailerReply> shops = {{{part("QX100", "1")}}, {{part("QY200", "50"), part("QZ300", "60")}}};
  const PlannedList list(three_lines(), shops, {.max_retailers = 1});
  EXPECT_THAT(list.items(), ElementsAre("b: 1 x QY200 for 1", "b: 1 x QZ300 for 2"));
  EXPECT_TRUE(list.planned.proven);
}

TEST(Basket, AnAlternateMakesUpWhatTheProductLacks) {
  ListLine line = line_for("QX100", 5);
  line.alternates = {{.mpn = "QY200"}};
  EXPECT_THAT(PlannedList({line}, {{{with_stock(part("QX100", "2"), 3), part("QY200", "3")}}}).items(),
              ElementsAre("a: 3 x QX100 for 0", "a: 2 x QY200 for 0"));
}

TEST(Basket, AnAmountIsMadeUpOfPacksWhoseContentsAreKnown) {
  const ListLine line{.wanted = {.q = "butter"}, .amount = read_contents("1 kg")};
  const PlannedList list(
      {line}, {{{offer_of("Butter 250 g", "2"), offer_of("Butter 750 g", "5.50"), offer_of("Butter", "1")}}});
  EXPECT_THAT(list.items(), testing::UnorderedElementsAre("a: 1 x Butter 250 g for 0", "a: 1 x Butter 750 g for 0"));
}

TEST(Basket, TheListsDecisionsOverruleTheMatcher) {
  const std::vector<RetailerReply> shops = {{{part("QX100", "10")}}, {{part("QX100", "11")}}, {{part("QZ300", "12")}}};
  ListLine line = line_for("QX100");
  line.reject = {{"a", "QX100"}};
  EXPECT_THAT(PlannedList({line}, shops).items(), ElementsAre("b: 1 x QX100 for 0"));
  line.accept = {{"c", "QZ300"}};
  EXPECT_THAT(PlannedList({line}, shops).items(), ElementsAre("b: 1 x QX100 for 0"));
  line.only_accepted = true;
  EXPECT_THAT(PlannedList({line}, shops).items(), ElementsAre("c: 1 x QZ300 for 0"));
}

TEST(Basket, APriceThatIsTooLowIsNotBelievedThoughItsShopHasAMinimum) {
  const PlannedList list({line_for("QX100"), line_for("QY200")},
                         {{{part("QX100", "0.90"), part("QY200", "30")}, {.min_order_value = dec("25")}},
                          {{part("QX100", "90")}},
                          {{part("QX100", "95")}}});
  EXPECT_THAT(list.items(), ElementsAre("a: 1 x QY200 for 1", "b: 1 x QX100 for 0"));
}

TEST(Basket, UnknownShippingIsAssumedOnceForAnOrder) {
  const std::vector<RetailerReply> shops = {{{part("QX100", "20.99"), part("QY200", "7")}},
                                            {{part("QX100", "16.05")}, ships_for("4.95")}};
  EXPECT_THAT(PlannedList({line_for("QX100")}, shops).items(), ElementsAre("b: 1 x QX100 for 0"));
  const PlannedList both({line_for("QX100"), line_for("QY200")}, shops);
  EXPECT_EQ(both.total(), dec("27.99"));
  EXPECT_EQ(both.planned.best.orders.at(0).assumed_shipping, dec("5"));
}

TEST(Basket, UnknownTaxIsAssumed) {
  const PlannedList list({line_for("QX100")},
                         {{{part("QX100", "100")}, {.prices_are_net = true}}, {{part("QX100", "110")}}});
  EXPECT_THAT(list.items(), ElementsAre("b: 1 x QX100 for 0"));
}

TEST(Basket, AllLinesAreCostedInOneCurrency) {
  Offer in_dollars = part("QZ300", "11");
  in_dollars.currency = kUsDollar;
  const std::vector<RetailerReply> shops = {{{part("QX100", "1"), part("QY200", "2")}}, {{in_dollars}}};
  Rates rates;
  rates.set(kUsDollar, dec("1.10"), std::nullopt);
  const PlannedList converted(three_lines(), shops, {.rates = rates});
  EXPECT_EQ((Money{converted.total(), converted.market.currency}), (Money{dec("13"), kEuro}));
  const PlannedList unconverted(three_lines(), shops);
  EXPECT_EQ(unconverted.total(), dec("3"));
  EXPECT_THAT(unconverted.market.unconverted, ElementsAre(kUsDollar));
}

TEST(Basket, AListWithoutOffersHasAnEmptyPlan) {
  const PlannedList list(three_lines(), {{}});
  EXPECT_THAT(list.items(), IsEmpty());
  EXPECT_EQ(list.total(), Decimal());
}

TEST(Basket, ACutReplyKeepsWhatIsAcceptedAndTheCheapestMatches) {
  RetailerReply reply;
  for (const char* price : {"5", "3", "9", "4"}) {
    reply.offers.push_back(part("QX100", price));
    reply.offers.back().id = price;
  }
  reply.offers.push_back(part("QZ300", "1"));
  const auto judged = ranking::judge("a", reply, matching::Matcher(lexicon(), {.mpn = "QX100"}), {});
  ListLine line = line_for("QX100");
  line.accept = {{"a", "9"}};
  EXPECT_FALSE(cut_reply(*judged, line, 4));
  EXPECT_TRUE(cut_reply(*judged, line, 2));
  EXPECT_THAT(judged->reply.offers, ElementsAre(testing::Field(&Offer::id, "9"), testing::Field(&Offer::id, "3")));
}

}  // namespace
}  // namespace pb::basket
