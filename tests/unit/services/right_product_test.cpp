// Whole searches over small shops. Each is made twice: in catalogues, and in live replies that list everything.
#include <gtest/gtest.h>

#include <deque>

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "services/worker/index/catalogue.h"
#include "services/worker/index/shortlist.h"
#include "tests/unit/support/offers.h"

namespace pb::worker {
namespace {

using matching::Ground;
using Shop = std::vector<Offer>;

enum class Path : std::uint8_t { kCatalogue, kLive };

RetailerReply reply_from(const Shop& shop, const Query& query, Path path, UtcTime now = utc_now()) {
  RetailerReply reply;
  if (path == Path::kCatalogue) {
    Catalogue catalogue(lexicon());
    for (const Offer& offer : shop) catalogue.add(offer);
    catalogue.seal();
    catalogue.search(query, reply, now);
  } else {
    reply.offers = shop;
    mark_ambiguous_barcodes(reply.offers, lexicon());
    if (shop.size() > kOffersPerReplyMax) shorten(matching::Matcher(lexicon(), query), now, reply);
  }
  return *wire::decode_reply(wire::encode_reply(reply), now);
}

struct Settled {
  std::string winner = "none";
  std::map<std::string, matching::Match> by_title;
};

class RightProduct : public testing::TestWithParam<Path> {
 protected:
  static Settled settle(const Query& query, const std::vector<Shop>& shops) {
    const matching::Matcher matcher(lexicon(), query);
    std::deque<matching::Judgement> judgements;
    std::vector<const matching::Judgement*> all;
    Shop offers;
    for (const Shop& shop : shops) {
      const RetailerReply reply = reply_from(shop, query, GetParam());
      for (const matching::Judgement& each : judge_reply(matcher, reply)) all.push_back(&judgements.emplace_back(each));
      offers.insert(offers.end(), reply.offers.begin(), reply.offers.end());
    }
    const std::vector<matching::Match> matches = matching::settle_matches(all);
    Settled settled;
    std::optional<Decimal> lowest;
    for (std::size_t i = 0; i < offers.size(); ++i) {
      settled.by_title[offers[i].title] = matches[i];
      if (!matches[i].is_same_product() || judgements[i].condition != Condition::kNew) continue;
      if (lowest && *offers[i].price >= *lowest) continue;
      lowest = offers[i].price;
      settled.winner = offers[i].title;
    }
    return settled;
  }

  // Whether `cheaper` wins from another shop against `dearer`, which by default is the query's exact title.
  static bool wins(const std::string& q, const std::string& cheaper, const std::string& dearer = "") {
    const std::string winner =
        settle({q}, {{offer_of(cheaper, "9")}, {offer_of(dearer.empty() ? q : dearer, "10")}}).winner;
    EXPECT_NE(winner, "none") << q;
    return winner == cheaper;
  }

  static Offer with_barcode(const std::string& title, std::string_view price, const std::string& gtin) {
    Offer offer = offer_of(title, price);
    offer.gtin = gtin;
    return offer;
  }

  static bool survives(const Shop& shop, const std::string& q, std::string_view title, UtcTime now = utc_now()) {
    const RetailerReply reply = reply_from(shop, {q}, GetParam(), now);
    EXPECT_TRUE(reply.truncated);
    return std::ranges::find(reply.offers, title, &Offer::title) != reply.offers.end();
  }

  static Shop crowd_of(std::string_view title, int count, std::string_view price) {
    Shop shop;
    for (int i = 0; i < count; ++i) shop.push_back(offer_of(cat(title, ", lot ", i), price));
    return shop;
  }
};
INSTANTIATE_TEST_SUITE_P(Paths, RightProduct, testing::Values(Path::kCatalogue, Path::kLive),
                         [](const auto& each) { return each.param == Path::kLive ? "Live" : "Catalogue"; });

TEST_P(RightProduct, ASiblingDoesNotBeatTheExactTitle) {
  EXPECT_FALSE(wins("Tolby Gloss Floor Paint 5 l", "Tolby Matt Floor Paint 5 l"));
  EXPECT_FALSE(wins("Fernhay Thick Cut Seville Marmalade Jar 340g", "Fernhay Thick Cut Quince Marmalade Jar 340g"));
  EXPECT_FALSE(wins("Zapple Cola 2 l", "Zapple Cola Zero 2 l"));
  EXPECT_FALSE(wins("Nibbo Crackers Original 200g", "Nibbo Crackers Rosemary 200g"));
  EXPECT_FALSE(wins("Ashen Crown", "Ashen Crown 3"));
  EXPECT_FALSE(wins("Ashen Crown", "Ashen Crown: Winter Siege"));
  EXPECT_FALSE(wins("Opal D5 Camera with Lens", "Opal D5 Camera without Lens"));
}

TEST_P(RightProduct, TheSameProductInOtherWordsStillWins) {
  EXPECT_TRUE(wins("Opal Field Telescope", "Opal Field Telescope 15-45x"));
  EXPECT_TRUE(wins("Tolby Gloss Floor Paint 5 l", "Floor Paint by Tolby, Gloss, Interior, 5000ml"));
  EXPECT_TRUE(wins("Fernhay Organic Smooth Almond Butter With No Palm Oil 170g",
                   "Fernhay Almond Butter, Smooth, Organic, Tub 170 g"));
  EXPECT_TRUE(wins("genuine Inkora 62 cyan cartridge", "Inkora 62 Cyan Cartridge"));
  EXPECT_TRUE(wins("Lark Q5", "Lark Q5 Wireless Headphones"));
  EXPECT_TRUE(wins("Ledgerly 9", "Ledgerly 9 for Mac"));
}

TEST_P(RightProduct, AnExactTitleWinsInItsOwnShop) {
  const Settled settled =
      settle({"Fernhay Back Bacon"}, {{offer_of("Fernhay Back Bacon", "3"), offer_of("Fernhay Thin Back Bacon", "2")}});
  EXPECT_EQ(settled.winner, "Fernhay Back Bacon");
  EXPECT_EQ(settled.by_title.at("Fernhay Thin Back Bacon").verdict, matching::Verdict::kUncertain);
}

TEST_P(RightProduct, AnotherBrandDoesNotWinByALongTitle) {
  const std::string q = "Fernhay Wholegrain Durum Wheat Fusilli Bronze Die 500g";
  Offer other = offer_of("Wholegrain Durum Wheat Fusilli Bronze Die 500g", "1");
  other.brand = "Molinara";
  EXPECT_EQ(settle({q}, {{other}, {offer_of(q, "2")}}).winner, q);
}

TEST_P(RightProduct, ACompatibleIsNotTheOriginal) {
  EXPECT_FALSE(wins("Inkora 62 cyan cartridge", "Compatible Inkora 62 Cyan Cartridge"));
  EXPECT_TRUE(wins("compatible Inkora 62 cartridge", "Compatible Inkora 62 Cyan Cartridge", "Inkora 62 Cartridge"));
}

TEST_P(RightProduct, AnUnstatedSizeDoesNotBeatTheOneAskedFor) {
  EXPECT_FALSE(wins("Molinara Aged Balsamic Vinegar Modena 250ml", "Molinara Aged Balsamic Vinegar Modena"));
  EXPECT_EQ(settle({"dune ssd 2tb"}, {{offer_of("Dune SSD")}}).by_title.at("Dune SSD").ground, Ground::kSizeUnstated);
}

TEST_P(RightProduct, SizesAgreeOnceConverted) {
  EXPECT_TRUE(wins("fernhay tea 2 lb", "Fernhay Tea 907g"));
  EXPECT_TRUE(wins("fernhay cider 2000ml", "Fernhay Cider 2 Ltr"));
  EXPECT_TRUE(wins("fernhay saft 33 cl", "Fernhay Saft 0,330 l"));
  EXPECT_TRUE(wins("fernhay soda 12 fl oz", "Fernhay Soda 355ml"));
  EXPECT_TRUE(wins("monitor opal 24 pulgadas", "Monitor Opal 61 cm"));
  EXPECT_TRUE(wins("dune ssd 2tb", "Dune SSD 2048GB"));
  EXPECT_TRUE(wins("opal laptop 15 inch", "Opal Laptop 15.6\""));
}

TEST_P(RightProduct, NeighbouringSizesDoNot) {
  EXPECT_FALSE(wins("opal tv 43 inch", "Opal TV 42\""));
  EXPECT_FALSE(wins("dune ssd 512gb", "Dune SSD 500GB"));
  EXPECT_FALSE(wins("fernhay oats 510g", "Fernhay Oats 500g"));
  EXPECT_FALSE(wins("Guardly Total Protection 5 Devices 2 Years", "Guardly Total Protection 2 Devices 2 Years"));
}

TEST_P(RightProduct, OnePieceIsNotThePackAskedFor) {
  EXPECT_FALSE(wins("Fernhay Baked Beans in Tomato Sauce 4 x 415g", "Fernhay Baked Beans in Tomato Sauce 415g"));
  EXPECT_FALSE(wins("Zapple Sugar Free Energy Drink 12 x 250ml", "Zapple Sugar Free Energy Drink 250ml"));
  EXPECT_TRUE(wins("Zapple Sugar Free Energy Drink 12 x 250ml", "Zapple Sugar Free Energy Drink 250ml x12"));
}

TEST_P(RightProduct, AnEditionOrAnExtraIsNotTheProduct) {
  EXPECT_FALSE(wins("Ledgerly 9", "Ledgerly 9 Upgrade"));
  EXPECT_FALSE(wins("Ledgerly 9", "Upgrade to Ledgerly 9"));
  EXPECT_FALSE(wins("Ashen Crown", "Ashen Crown: Original Soundtrack"));
  EXPECT_FALSE(wins("Coastal Surveying 3rd edition", "Coastal Surveying 3rd Edition Study Guide"));
  EXPECT_TRUE(wins("Coastal Surveying 3rd edition", "Coastal Surveying, Third Edition"));
}

TEST_P(RightProduct, AFarCheaperOfferThatGoesOnIsTakenForAPart) {
  const Shop whole = {offer_of("Whirla M40 Mixer 600W", "80")};
  const Settled settled = settle({"whirla m40 mixer"}, {whole, {offer_of("Whirla M40 Mixer Worm Gear", "9")}});
  EXPECT_EQ(settled.by_title.at("Whirla M40 Mixer Worm Gear").ground, Ground::kCheapAddition);
  EXPECT_EQ(settle({"whirla m40 mixer"}, {whole, {offer_of("Worm Gear Whirla M40 Mixer", "9")}}).winner,
            whole[0].title);
  EXPECT_EQ(settle({"whirla m40 mixer"}, {whole, {offer_of("Whirla M40 Mixer Deluxe", "75")}}).winner,
            "Whirla M40 Mixer Deluxe");
}

TEST_P(RightProduct, AShortQueryNeedsThatKindOfThing) {
  EXPECT_FALSE(wins("honey", "Fernhay Honey Mustard 200g", "Beewick Clear Honey 340g"));
  EXPECT_FALSE(wins("milk", "Fernhay Coconut Milk 400ml", "Dale Whole Milk 1L"));
  EXPECT_FALSE(wins("olive oil", "Fernhay Sardines in Olive Oil", "Molinara Olive Oil 1L"));
  EXPECT_FALSE(wins("sugar", "Zapple Fizz Zero Sugar", "Dale Caster Sugar 1kg"));
  EXPECT_TRUE(wins("mango juice", "The Juice Press Mango Juice from Concentrate", "Dale Mango Juice"));
  EXPECT_FALSE(wins("quince", "Fernhay Quince Jelly", "Dale Ripe Quince"));
  EXPECT_FALSE(wins("olive oil", "Fernhay Sprats in Extra Virgin Olive Oil", "Molinara Olive Oil 1L"));
  EXPECT_FALSE(wins("gouda", "Fernhay Leek & Gouda Quiche", "Dale Mild Gouda 250g"));
  EXPECT_FALSE(wins("salami", "Fernhay Vegan Salami", "Dale Milano Salami"));
  EXPECT_FALSE(wins("lait", "Chocolat au lait 100 g", "Lait entier 1 l"));
  EXPECT_TRUE(wins("milk 1l", "Dale Fresh Whole Milk 1 Litre Bottle", "Fernhay Milk 1L"));
  EXPECT_EQ(settle({"jam"}, {{offer_of("Fernhay Cherry Jam")}}).winner, "Fernhay Cherry Jam");
  EXPECT_EQ(settle({"crisps"}, {{offer_of("Nibbo Salt & Vinegar Crisps")}}).winner, "Nibbo Salt & Vinegar Crisps");
}

TEST_P(RightProduct, PackagingOrAPurposeMakesNoAccessory) {
  EXPECT_TRUE(wins("fernhay couscous 2kg", "Fernhay Couscous Bag 2kg"));
  EXPECT_TRUE(wins("lard 250g", "Dale Made for Roasting Lard 250g", "Fernhay Lard 250g"));
  EXPECT_TRUE(wins("fernhay compost 40l", "Fernhay Compost Bag 40L"));
  EXPECT_FALSE(wins("opal camera", "Opal Camera Bag 20 l"));
}

TEST_P(RightProduct, FormsOfOneWordAgree) {
  EXPECT_TRUE(wins("oakly shelves", "Oakly Shelf"));
  EXPECT_TRUE(wins("opal mice", "Opal Mouse"));
  EXPECT_TRUE(wins("oakly tool boxes", "Oakly Toolbox"));
  EXPECT_TRUE(wins("کیک میوه", "كيك ميوه"));
}

TEST_P(RightProduct, OneWrongLetterIsCorrectedAndSaidSo) {
  for (const char* q : {"whirla toster", "whirla taoster", "whirla toaxter", "whirla toastter"}) {
    const Settled settled = settle({q}, {{offer_of("Whirla Toaster", "20"), offer_of("Whirla Whisk", "5")}});
    ASSERT_EQ(settled.winner, "Whirla Toaster") << q;
    EXPECT_TRUE(settled.by_title.at("Whirla Toaster").corrected_spelling) << q;
  }
  EXPECT_EQ(settle({"чайнек"}, {{offer_of("Чайник")}}).winner, "Чайник");
}

TEST_P(RightProduct, AKnownWordOrAModelIsNeverCorrected) {
  EXPECT_EQ(settle({"oakly plank"}, {{offer_of("Oakly Plant"), offer_of("Pine Plank")}}).winner, "none");
  EXPECT_FALSE(wins("oakly plank", "Oakly Plant"));
  EXPECT_EQ(settle({"lark ZT5510 radio"}, {{offer_of("Lark ZT5570 Radio"), offer_of("Lark ZX5510 Radio")}}).winner,
            "none");
}

TEST_P(RightProduct, AMakerMayBeWrittenInSeveralWays) {
  const auto is_found = [](const char* brand) {
    Offer part = offer_of("Regulator");
    part.mpn = "NV7805";
    part.brand = brand;
    return settle({.mpn = "NV7805", .brand = "North Vale Semi Co., Ltd."}, {{part}}).winner == "Regulator";
  };
  EXPECT_TRUE(is_found("North Vale Semi Company Limited"));
  EXPECT_TRUE(is_found("NVS"));
  EXPECT_FALSE(is_found("South Vale Semi Co., Ltd."));
}

TEST_P(RightProduct, TitlesDecideWhereABarcodeIsUnreliable) {
  const std::string gtin = "036000291452";
  const Shop honest = {with_barcode("Dune SSD 4TB", "200", gtin)};
  const Shop sizes = {with_barcode("Dune SSD 1TB", "60", gtin), with_barcode("Dune 4TB SSD", "190", gtin)};
  EXPECT_EQ(settle({"dune ssd 4tb", gtin}, {honest, sizes}).winner, "Dune 4TB SSD");
  EXPECT_EQ(settle({"", gtin}, {honest, sizes}).winner, "Dune 4TB SSD");
  const Shop with_case = {with_barcode("Sleeve for Lark Q5", "5", gtin), with_barcode("Lark Q5 Radio", "50", gtin)};
  EXPECT_EQ(settle({"", gtin}, {with_case}).winner, "Lark Q5 Radio");

  const std::string own = "2001234567893";
  const std::vector<Shop> shops = {{with_barcode("Jute String", "1", own)},
                                   {with_barcode("Fernhay Rye Loaf", "3", own)}};
  EXPECT_EQ(settle({"fernhay rye loaf", own}, shops).winner, "Fernhay Rye Loaf");
  EXPECT_EQ(settle({"", own}, shops).winner, "none");
}

TEST_P(RightProduct, BrokenIsNotNew) {
  EXPECT_FALSE(wins("lark q5", "Lark Q5 Radio (not working, for spares)"));
  EXPECT_FALSE(wins("lark q5", "Lark Q5 Radio - broken"));
  EXPECT_TRUE(wins("fernhay shampoo", "Fernhay Damaged Hair Shampoo"));
}

TEST_P(RightProduct, AFromPriceIsNotThatOfALargerSize) {
  Offer range = offer_of("Dune SSD 1TB / 4TB", "60");
  range.from_price = true;
  EXPECT_EQ(settle({"dune ssd 4tb"}, {{range}}).by_title.at(range.title).ground, Ground::kPriceOfSmallerSize);
  EXPECT_EQ(settle({"dune ssd 1tb"}, {{range}}).winner, range.title);
  EXPECT_FALSE(wins("dune ssd 4tb", "Dune SSD 1TB 2TB 4TB"));
  EXPECT_TRUE(wins("fern phone 256gb", "Fern Phone 8GB 256GB"));
}

TEST_P(RightProduct, TheCutFollowsSalesAsTheyStartAndEnd) {
  const UtcTime change = utc_now() + std::chrono::hours(1);
  Shop starting = crowd_of("Tin Mug", 600, "10");
  starting.emplace_back(offer_of("Tin Mug, blue", "20")).sale = Sale{.price = dec("5"), .from = change};
  EXPECT_FALSE(survives(starting, "mug", "Tin Mug, blue"));
  EXPECT_TRUE(survives(starting, "mug", "Tin Mug, blue", change + Seconds(1)));

  Shop ending = crowd_of("Tin Mug", 600, "30");
  for (Offer& offer : ending) offer.sale = Sale{.price = dec("5"), .until = change};
  ending.push_back(offer_of("Tin Mug, blue", "20"));
  EXPECT_TRUE(survives(ending, "mug", "Tin Mug, blue", change + Seconds(1)));
}

TEST_P(RightProduct, WhatIsCheapestOnlyInBulkSurvivesTheCut) {
  Shop shop = crowd_of("Hex Nut", 600, "1");
  shop.emplace_back(offer_of("Hex Nut, by break", "2")).breaks = {{50, dec("0.5")}};
  shop.emplace_back(offer_of("Hex Nut, by the box", "30")).pack_size = 100;
  EXPECT_TRUE(survives(shop, "nut", "Hex Nut, by break"));
  EXPECT_TRUE(survives(shop, "nut", "Hex Nut, by the box"));
}

// Neither "widget" nor "polish" is in a word list.
TEST(KindsOfThing, AreLearnedFromTheCatalogue) {
  Shop shop = {offer_of("Acme Widget Polish", "1"), offer_of("Acme Large Widget", "5")};
  for (int i = 0; i < 110; ++i) {
    shop.push_back(offer_of(cat("Bolt Fine Widget ", i), "6"));
    shop.push_back(offer_of(cat("Bolt Shoe Polish ", i), "2"));
  }
  const RetailerReply reply = reply_from(shop, {"widget"}, Path::kCatalogue);
  EXPECT_EQ(reply.offers.front().title, "Acme Large Widget");
  EXPECT_EQ(reply.offers.back().finding->ground, "other_kind");
}

TEST(Findings, OfAnUnknownGroundAreJudgedAgain) {
  const matching::Matcher matcher(lexicon(), {"tin mug"});
  RetailerReply reply{{offer_of("Tin Mug")}};
  reply.offers[0].finding = {"sibling", -1250};
  EXPECT_EQ(judge_reply(matcher, reply).at(0).match.score, -1.25);
  EXPECT_EQ(judge_reply(matcher, reply).at(0).match.verdict, matching::Verdict::kUncertain);
  reply.offers[0].finding = {"of_a_later_release"};
  EXPECT_EQ(judge_reply(matcher, reply).at(0).match.ground, Ground::kExactTitle);
}

}  // namespace
}  // namespace pb::worker
