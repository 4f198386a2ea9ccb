#include "tests/unit/support/feeds.h"

namespace pb::worker {
namespace {

using testing::HasSubstr;

void expect_availability(Availability expected, std::initializer_list<const char*> texts) {
  for (const char* text : texts)
    EXPECT_EQ(kAvailabilityNames[read_mug("availability", text).first().availability], kAvailabilityNames[expected])
        << text;
}

TEST(FeedValues, StockPhrasesHeedNegationAndDates) {
  expect_availability(Availability::kOutOfStock,
                      {"Not presently in stock", "Email me when available", "Kein Bestand", "Sem stock",
                       "Não disponível", "暂时没有库存", "Stokta yok", "Tidak tersedia", "Geen voorraad",
                       "Non disponibile", "Нет в наличии", "In stock: no", "Stock: 0", "outofstock"});
  expect_availability(Availability::kBackorder,
                      {"In stock again soon", "Available 2098-05-01", "Lieferbar ab 01.05.2098", "In stock from May",
                       "Ships in 6 weeks", "Disponible à partir du 3 mai"});
  expect_availability(Availability::kInStock,
                      {"Ex stock", "Available from stock", "Ab Lager lieferbar", "In stock, no returns", "1",
                       "In stock since 2019-05-01", "Lieferbar in 2-3 Tagen", "Disponível no estoque", "Stokta var"});
}

TEST(FeedValues, StockAsABoundIsTheMostThatThereCanBe) {
  const std::vector<std::pair<const char*, std::optional<std::int64_t>>> counts = {
      {"<10", 9},
      {"less than 3", 2},
      {"<= 4", 4},
      {"Only 3 left!", 3},
      {"nur noch 2 auf Lager", 2},
      {"1-5", 5},
      {"仅剩2件", 2},
      {">20", std::nullopt},
      {"50+", std::nullopt},
      {"more than 10 in stock", std::nullopt},
      {"in stock, ships in 2 days", std::nullopt}};
  for (const auto& [text, count] : counts) {
    for (const char* column : {"stock", "availability"}) {
      const Offer offer = read_mug(column, text).first();
      EXPECT_EQ(offer.stock, count) << text;
      EXPECT_TRUE(offer.can_be_bought()) << text;
    }
  }
}

TEST(FeedValues, APackMayBeWorded) {
  const std::vector<std::pair<const char*, std::int64_t>> packs = {
      {"box of 12", 12}, {"6er Pack", 6}, {"Karton à 24", 24}, {"10/case", 10}, {"dozen", 12},
      {"4 x 330 ml", 4}, {"x8", 8}};
  for (const auto& [text, size] : packs) EXPECT_EQ(read_mug("pack_size", text).first().pack_size, size) << text;
  EXPECT_EQ(read_mug("pack_size", "500 g").first().contents, "500 g");
}

TEST(FeedValues, ShippingMayBeFreeInWords) {
  for (const char* text : {"FREE delivery", "Kostenloser Versand", "frei Haus", "Livraison offerte", "Envío gratis",
                           "Spedizione gratuita", "Darmowa dostawa", "包邮", "Free 2-day shipping"}) {
    const Offer offer = read_mug("shipping", text).first();
    ASSERT_EQ(offer.shipping.size(), 1) << text;
    EXPECT_EQ(offer.shipping[0].cost, (Money{Decimal(), kEuro})) << text;
  }
  EXPECT_EQ(read_mug("shipping", "3.90, free over €40").first().shipping,
            (std::vector<ShippingRate>{{"", Money{dec("3.9"), kEuro}, dec("40")}}));
}

TEST(FeedValues, ShippingThatCannotBeReadIsUnknown) {
  for (const char* text :
       {"on request", "from 4.95", "not included", "free for members", "free collection", "free over 50", "?"}) {
    const Offer offer = read_mug("shipping", text).first();
    EXPECT_TRUE(offer.shipping_unreadable) << text;
    EXPECT_TRUE(offer.shipping.empty() || !offer.shipping[0].cost) << text;
  }
  EXPECT_FALSE(read_mug("shipping", "").first().shipping_unreadable);
}

TEST(FeedValues, CollectionOnlyIsNotDelivered) {
  for (const char* text :
       {"Local pickup only", "Nur Abholung", "Selbstabholer", "Retrait uniquement", "Solo recogida en tienda",
        "Solo ritiro", "Alleen afhalen", "Tylko odbiór osobisty", "仅限自提", "Kein Versand"}) {
    EXPECT_TRUE(read_mug("shipping", text).first().collection_only) << text;
  }
  EXPECT_TRUE(read_list("title,price\nOak Table (collection only),90\n").first().collection_only);
  EXPECT_FALSE(read_list("title,price\nThe Spring Collection - Mug,9\n").first().collection_only);
}

TEST(FeedValues, ATitleMaySayThatItCannotBeHadYet) {
  const FeedReading reading = read_list("title,price\nPRE-ORDER Mug,4\nPot [ausverkauft],5\nSold Out Live,6\n");
  EXPECT_EQ(reading.offers.at(0).availability, Availability::kPreorder);
  EXPECT_EQ(reading.offers.at(1).availability, Availability::kOutOfStock);
  EXPECT_EQ(reading.offers.at(2).availability, Availability::kUnknown);
}

TEST(FeedValues, AMultibuyMustBeBoughtWhole) {
  const Offer offer = read_list("title,price\nCrisps,4 for 3.00\n").first();
  EXPECT_EQ(std::tuple(offer.price, offer.min_order, offer.order_multiple), std::tuple(dec("0.75"), 4, 4));
}

TEST(FeedValues, APriceMayStateItsMinimum) {
  for (const char* price : {"$5.00 each when you buy 6", "5,00 € ab 6 Stück"})
    EXPECT_EQ(read_list(cat("title;price\nMug;", price, '\n')).first().min_order, 6) << price;
}

TEST(FeedValues, APriceByWeightIsNotThatOfAPack) {
  const FeedReading reading = read_list("title,price\nRice 5kg,1.80/kg\nLoose apples,2.40/kg\n");
  EXPECT_THAT(reading.first_rejection(), HasSubstr("per kg"));
  EXPECT_EQ(reading.first().contents, "1 kg");
}

TEST(FeedValues, ASaleMayHaveFarOrEmptyDates) {
  for (const char* dates : {"0001-01-01/9999-12-31T23:59:59-12:00", "0000-00-00/0000-00-00",
                            "1 March 2020 to Mar 8, 2098", "1000-01-01T00:00+02:00/"})
    EXPECT_EQ(read_mug("sale_price;sale_price_effective_date", cat("6.00;", dates)).priced(), Texts{"Mug 6.00"})
        << dates;
}

TEST(FeedValues, RowsThatAreAlikeInAllThatIsReadAreOneOffer) {
  EXPECT_EQ(read_list("title,price,shelf\nMug,4.5,A\nMug,4.50,B\nMug,4.60,A\n").priced(),
            (Texts{"Mug 4.50", "Mug 4.60"}));
  EXPECT_EQ(read_list("title,price,shipping\nMug,4,1.00\nMug,4,2.00\n").offers.size(), 2);
}

TEST(FeedValues, AFileCutInItsLastCellLosesThatRow) {
  for (const char* cut : {"1", "12", "1299.", "1299.9"}) {
    const FeedReading reading = read_list(cat("title,price\nMug,4.00\nSofa,", cut));
    EXPECT_EQ(reading.priced(), Texts{"Mug 4.00"}) << cut;
    EXPECT_TRUE(reading.notes.cut_off) << cut;
  }
  for (const char* whole :
       {"title,price\nMug,4.00\nSofa,1299.95", "title,price\nMug,4\nSofa,1299",
        "title,price\nMug,4.50\nPot,7\nSofa,1299", "title,price,weight\nMug,4,0.25\nSofa,1299,60"}) {
    const FeedReading reading = read_list(whole);
    EXPECT_EQ(reading.offers.back().title, "Sofa") << whole;
    EXPECT_FALSE(reading.notes.cut_off) << whole;
  }
}

}  // namespace
}  // namespace pb::worker
