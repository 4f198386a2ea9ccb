#include <gmock/gmock.h>

#include <random>

#include "tests/unit/support/generators.h"
#include "tests/unit/support/searches.h"

namespace pb::search {
namespace {

using testing::ElementsAre;

constexpr Currency kPound("GBP");

RetailerReply radio_at(std::string_view price, Terms terms = {}, Currency currency = kEuro) {
  Offer offer = offer_of("Lark Q5 Radio", price);
  offer.currency = currency;
  return {{offer}, std::move(terms), kSearchTime};
}

RetailerReply shipped(std::string_view price, std::string_view shipping) {
  return radio_at(price, {.shipping = dec(shipping)});
}

RetailerReply shipped_to(std::string_view price, const std::vector<std::pair<const char*, const char*>>& rates) {
  RetailerReply reply = radio_at(price);
  for (const auto& [country, cost] : rates) reply.offers[0].shipping.push_back({country, Money{dec(cost), kEuro}});
  return reply;
}

SearchResult radios(const std::vector<RetailerReply>& replies, Parameters::Pairs more = {}, const Rates& rates = {}) {
  more.emplace_back("q", "lark q5");
  return result_of(more, replies, rates);
}

Rates dollar_at(std::string_view per_euro, std::chrono::days age = {}) {
  Rates rates;
  rates.set(kUsDollar, dec(per_euro), kSearchTime - age);
  return rates;
}

TEST(UnknownShipping, IsTakenForTheRivalsMedianAndAtLeastAParcel) {
  const SearchResult free_rival = radios({radio_at("30"), shipped("34", "0")});
  EXPECT_THAT(standings(free_rival), ElementsAre("b 34.00", "a 30.00"));
  EXPECT_EQ(free_rival.ranking.offers[1]->assumed_shipping, dec("5"));

  const SearchResult freight =
      radios({radio_at("400"), shipped("420", "40"), shipped("420", "50"), shipped("420", "90")});
  EXPECT_THAT(standings(freight), ElementsAre("a 400.00", "b 460.00", "c 470.00", "d 510.00"));
  EXPECT_EQ(freight.ranking.offers[0]->assumed_shipping, dec("50"));
}

TEST(UnknownShipping, IsNotAssumedWhereNobodyStatesAny) {
  EXPECT_FALSE(radios({radio_at("30"), radio_at("31")}).ranking.offers[0]->assumed_shipping);
}

TEST(UnknownShipping, StaysUnknownPastAThresholdWhereItsCellCouldNotBeRead) {
  RetailerReply freight = radio_at("300", {.shipping = dec("0"), .free_shipping_from = dec("50")});
  freight.offers[0].shipping_unreadable = true;
  EXPECT_THAT(standings(radios({freight, shipped("301", "0")})), ElementsAre("b 301.00", "a 300.00"));
}

TEST(UnknownShipping, IsAtLeastTheHighestRateOfATableThatLacksTheCountry) {
  const RetailerReply table = radio_at("30", {.shipping_by_country = {{"DE", dec("4")}, {"CH", dec("19")}}});
  EXPECT_THAT(standings(radios({table, shipped("40", "5")}, {{"country", "DE"}})), ElementsAre("a 34.00", "b 45.00"));
  const SearchResult abroad = radios({table, shipped("40", "5")}, {{"country", "FR"}});
  EXPECT_THAT(standings(abroad), ElementsAre("b 45.00", "a 30.00"));
  EXPECT_EQ(abroad.ranking.offers[1]->assumed_shipping, dec("19"));
}

TEST(Country, IsTheOneThatMostRetailersName) {
  const SearchResult result = radios({shipped_to("50", {{"FR", "0"}, {"NL", "20"}}), shipped_to("52", {{"NL", "3"}}),
                                      shipped_to("51", {{"ES", "0"}}), radio_at("60", {.ships_to = {"NL"}})});
  EXPECT_EQ(result.ranking.basis.country, "NL");
  EXPECT_THAT(standings(result), ElementsAre("b 55.00", "c 51.00", "a 70.00", "d 60.00"));
  EXPECT_TRUE(result.ranking.offers[1]->has(Caveat::kShippingUnknown));
}

TEST(Country, DoesNotMatterToAnOfferThatMustBeCollected) {
  RetailerReply collect = radio_at("20");
  collect.offers[0].collection_only = true;
  EXPECT_THAT(standings(radios({collect, radio_at("30")})), ElementsAre("b 30.00", "a not_delivered"));
}

TEST(Country, AnExcludedOneSaysNothingOfOthers) {
  RetailerReply reply = radio_at("20");
  reply.offers[0].shipping = {{.country = "CH", .excluded = true}};
  EXPECT_THAT(standings(radios({reply}, {{"country", "CH"}})), ElementsAre("a not_delivered"));
  EXPECT_THAT(standings(radios({reply}, {{"country", "DE"}})), ElementsAre("a 20.00"));
  EXPECT_EQ(radios({reply}).ranking.basis.country, "");
}

TEST(Ranking, AnOffersOwnThresholdMakesItsRateFree) {
  RetailerReply reply = shipped_to("4", {{"DE", "6"}});
  reply.offers[0].shipping[0].free_from = dec("20");
  EXPECT_THAT(standings(radios({reply})), ElementsAre("a 10.00"));
  EXPECT_THAT(standings(radios({reply}, {{"quantity", "4"}})), ElementsAre("a 20.00"));
}

TEST(Ranking, AnExpiredOfferCannotBeBought) {
  RetailerReply reply = radio_at("20");
  reply.offers[0].expires_at = kSearchTime;
  EXPECT_THAT(standings(radios({reply})), ElementsAre("a out_of_stock"));
}

TEST(ResultCurrency, IgnoresOffersThatAreNotTheProduct) {
  RetailerReply unrelated = radio_at("9", {}, kPound);
  unrelated.offers[0].title = "Garden Hose";
  const SearchResult result = radios({radio_at("50"), unrelated});
  EXPECT_THAT(standings(result), ElementsAre("a 50.00", "b different_product"));
  EXPECT_TRUE(result.complete());
}

TEST(ResultCurrency, IsTheCountrysThenThatOfMostRetailers) {
  const std::vector replies = {radio_at("100"), radio_at("101"), radio_at("150", {}, kUsDollar)};
  EXPECT_EQ(radios(replies, {{"country", "US"}}, dollar_at("2")).ranking.currency, kUsDollar);
  EXPECT_EQ(radios(replies, {{"country", "GB"}}, dollar_at("2")).ranking.currency, kEuro);
  const SearchResult without_rates = radios(replies);
  EXPECT_THAT(standings(without_rates), ElementsAre("a 100.00", "b 101.00", "c no_exchange_rate"));
  EXPECT_FALSE(without_rates.complete());
}

TEST(ResultCurrency, LeavesNoWinnerWhereCurrenciesTieWithoutRates) {
  const std::vector replies = {radio_at("100"), radio_at("400", {}, kUsDollar)};
  const SearchResult result = radios(replies);
  EXPECT_THAT(standings(result), ElementsAre("a no_exchange_rate", "b no_exchange_rate"));
  EXPECT_THAT(result.detail(), testing::HasSubstr("`search.rates`"));
  EXPECT_THAT(standings(radios(replies, {}, dollar_at("2"))), ElementsAre("a 100.00", "b 200.00"));
}

TEST(Outdated, LosesToACurrentOfferAndWinsAlone) {
  RetailerReply failing = radio_at("40");
  failing.stale = true;
  failing.failing_since = kSearchTime - 23h;
  EXPECT_THAT(standings(radios({failing, radio_at("50")})), ElementsAre("a 40.00", "b 50.00"));
  failing.failing_since = kSearchTime - 25h;
  RetailerReply old_file = radio_at("41");
  old_file.too_old = true;
  EXPECT_THAT(standings(radios({failing, old_file, radio_at("50")})),
              ElementsAre("c 50.00", "a outdated", "b outdated"));
  const SearchResult alone = radios({old_file});
  EXPECT_TRUE(alone.ranking.offers.at(0)->has(Caveat::kStale));
}

TEST(Outdated, IsAlsoAnOfferWithAnOldExchangeRate) {
  const std::vector replies = {radio_at("80", {}, kUsDollar), radio_at("50")};
  const auto at_age = [&](int days) {
    return standings(radios(replies, {{"currency", "EUR"}}, dollar_at("2", std::chrono::days(days))));
  };
  EXPECT_THAT(at_age(30), ElementsAre("a 40.00", "b 50.00"));
  EXPECT_THAT(at_age(31), ElementsAre("b 50.00", "a outdated"));
}

TEST(GuessedPrice, IsSettledByRivalsAndMakesNoneSuspect) {
  RetailerReply guessed = radio_at("2450");
  guessed.offers[0].price_guessed = true;
  EXPECT_THAT(standings(radios({guessed})), ElementsAre("a 2450.00"));
  EXPECT_THAT(standings(radios({guessed, radio_at("2.90")})), ElementsAre("a 2.45", "b 2.90"));
  EXPECT_THAT(standings(radios({guessed, radio_at("2600")})), ElementsAre("a 2450.00", "b 2600.00"));
  EXPECT_THAT(standings(radios({guessed, guessed, radio_at("90")})), ElementsAre("c 90.00", "a 2450.00", "b 2450.00"));
}

TEST(Suspicion, NeedsAGrossGapFromOneRivalAndAQuarterFromTwo) {
  EXPECT_THAT(standings(radios({radio_at("10"), radio_at("60")})), ElementsAre("a 10.00", "b 60.00"));
  EXPECT_THAT(standings(radios({radio_at("1"), radio_at("60")})), ElementsAre("b 60.00", "a suspect_price"));
  EXPECT_THAT(standings(radios({radio_at("10"), radio_at("60"), radio_at("61")})),
              ElementsAre("b 60.00", "c 61.00", "a suspect_price"));
}

TEST(Suspicion, SparesBulkAndOtherConditions) {
  RetailerReply bulk = radio_at("500");
  bulk.offers[0].pack_size = 50;
  RetailerReply used = radio_at("10");
  used.offers[0].condition = Condition::kUsed;
  EXPECT_TRUE(radios({bulk, used, radio_at("60"), radio_at("61")}, {{"condition", "any"}}).ranking.others.empty());
}

TEST(Suspicion, StillSeesRivalsThatARangeHides) {
  EXPECT_THAT(standings(radios({radio_at("1"), radio_at("60"), radio_at("61")}, {{"max_total", "20"}})),
              ElementsAre("a suspect_price"));
}

TEST(Tax, AnUnknownRateIsTheRivalsHighestOrAFifth) {
  const RetailerReply net = radio_at("100", {.prices_are_net = true});
  const SearchResult usual = radios({net, radio_at("119")});
  EXPECT_THAT(standings(usual), ElementsAre("b 119.00", "a 100.00"));
  EXPECT_EQ(usual.ranking.offers[1]->assumed_tax, dec("20"));
  EXPECT_TRUE(usual.ranking.offers[1]->has(Caveat::kTaxUnknown));
  EXPECT_THAT(standings(radios({net, radio_at("119", {.included_tax_percent = dec("7")})})),
              ElementsAre("a 100.00", "b 119.00"));
}

TEST(Tax, ANetComparisonLeavesItOutWhereItIsKnown) {
  RetailerReply reduced = radio_at("107", {.shipping = dec("5.35"), .included_tax_percent = dec("19")});
  reduced.offers[0].tax_percent = dec("7");
  const SearchResult result =
      radios({reduced, radio_at("101", {.add_tax_percent = dec("19"), .shipping = dec("0")}), shipped("110", "0")},
             {{"prices", "net"}});
  EXPECT_THAT(standings(result), ElementsAre("b 101.00", "a 105.00", "c 110.00"));
  EXPECT_TRUE(result.ranking.offers[2]->has(Caveat::kTaxUnknown));
}

TEST(Tax, IsNotAddedToAPriceThatIncludesIt) {
  RetailerReply reply = radio_at("120", {.add_tax_percent = dec("20")});
  reply.offers[0].tax_included = true;
  EXPECT_THAT(standings(radios({reply})), ElementsAre("a 120.00"));
}

TEST(Ranking, ComparesTotalsBeforeTheyAreRounded) {
  EXPECT_THAT(standings(radios({radio_at("0.0112"), radio_at("0.0104")})), ElementsAre("b 0.01", "a 0.01"));
}

std::vector<std::string> ranked(const std::vector<RetailerReply>& replies) {
  const SearchResult result = result_of({{"q", "lark"}}, replies);
  std::vector<std::string> lines = standings(result);
  for (const auto* list : {&result.ranking.offers, &result.ranking.others}) {
    for (const ranking::Entry* entry : *list) lines.push_back(cat(entry->offer->id, " p", entry->product));
  }
  return lines;
}

TEST(Ranking, DoesNotDependOnTheOrderOfOffers) {
  EXPECT_TRUE(rc::check([] {
    std::vector<RetailerReply> replies(5);
    for (RetailerReply& reply : replies) {
      for (std::int64_t id = between(0, 7); id > 0; --id) {
        Offer offer = offer_of(*rc::gen::element<std::string>("Lark Q5", "Lark Q5 Headphones", "Lark Q6",
                                                              "Case for Lark Q5", "Lark Q5 used"),
                               *rc::gen::element<std::string>("0.5", "40", "40", "41", "90"));
        offer.id = cat(id);
        offer.availability =
            *rc::gen::element(Availability::kInStock, Availability::kUnknown, Availability::kOutOfStock);
        reply.offers.push_back(offer);
      }
    }
    const auto before = ranked(replies);
    std::mt19937 random(static_cast<unsigned>(between(0, 9999)));
    for (RetailerReply& reply : replies) std::ranges::shuffle(reply.offers, random);
    RC_ASSERT(ranked(replies) == before);
  }));
}

}  // namespace
}  // namespace pb::search
