#include "common/domain/offer/column_words.h"
#include "tests/unit/support/feeds.h"

namespace pb::worker {
namespace {

using testing::HasSubstr;

TEST(FeedColumns, TheGrossPriceIsPaidInEveryLanguage) {
  for (const char* header :
       {"Name;Ex VAT;Price inc. VAT", "Bezeichnung;Nettopreis;Bruttopreis", "Désignation;Prix HT;Prix TTC",
        "Nombre;Precio sin IVA;Precio con IVA", "Nome;Prezzo IVA esclusa;Prezzo IVA inclusa",
        "Naam;Prijs excl. btw;Prijs incl. btw", "Nazwa;Cena netto;Cena brutto", "Name;Price;Gross",
        "name;net_price;price", "Name;Price (tax excl.);Price (tax incl.)"}) {
    const FeedReading reading = read_list(cat(header, "\nMug;10,00;12,10\n"));
    ASSERT_EQ(reading.priced(), Texts{"Mug 12.10"}) << header << reading.error;
    EXPECT_EQ(reading.first().tax_included, true) << header;
    EXPECT_EQ(reading.first().tax_percent, dec("21")) << header;
  }
}

TEST(FeedColumns, ALoneNetPriceIsMarkedAndTakesItsRate) {
  const FeedReading reading = read_list("Name,Price ex VAT,VAT\nMug,10.00,20\nBook,30.00,5\n");
  EXPECT_EQ(reading.first().tax_included, false);
  EXPECT_EQ(reading.offers.at(1).tax_percent, dec("5"));
}

TEST(FeedColumns, AnAmountOfTaxIsNoRate) {
  const FeedReading reading = read_list("Name,Price ex VAT,VAT\nMug,25.00,5.00\nPot,50.00,10.00\n");
  EXPECT_EQ(reading.first().tax_percent, std::nullopt);
  EXPECT_EQ(reading.unread(), Texts{"VAT fields.tax_percent"});
}

TEST(FeedColumns, OtherPricesAreListedAndNotPaid) {
  const FeedReading reading = read_list("Name,RRP,Cost,Price,Trade Price,Deposit,Discount %\nMug,9,2,6.00,5,0.25,10\n");
  EXPECT_EQ(reading.priced(), Texts{"Mug 6.00"});
  EXPECT_THAT(reading.unread(),
              testing::UnorderedElementsAre("RRP fields.price", "Cost fields.price", "Trade Price fields.price",
                                            "Deposit fields.surcharge", "Discount % fields.discount_percent"));
}

TEST(FeedColumns, WhatTheShopPaidIsNotThePrice) {
  EXPECT_EQ(read_list("Name,Cost,Sale Price\nMug,2.00,6.00\n").priced(), Texts{"Mug 6.00"});
  EXPECT_EQ(read_list("Bezeichnung;EK;VK\nMug;2,00;6,00\n").priced(), Texts{"Mug 6.00"});
}

TEST(FeedColumns, ADiscountIsTakenOffAListPrice) {
  EXPECT_EQ(read_list("Name,List Price,Discount\nMug,8.00,25%\nPot,9.00,\n").priced(), (Texts{"Mug 6.00", "Pot 9.00"}));
}

TEST(FeedColumns, ASpecialPriceIsASale) {
  for (const char* name : {"Special", "special_price", "Promo Price", "Offer", "Sonderpreis", "Prix promo",
                           "Precio oferta", "Prezzo scontato", "Actieprijs", "Cena promocyjna"}) {
    EXPECT_EQ(read_mug(name, "6.50").priced(), Texts{"Mug 6.50"}) << name;
  }
  for (const char* flag : {"1", "yes", "10%"}) EXPECT_EQ(read_mug("Special", flag).priced(), Texts{"Mug 8.00"}) << flag;
  EXPECT_EQ(read_mug("Special Price;Special From Date;Special To Date", "6.50;2019-01-01;2019-02-01").priced(),
            Texts{"Mug 8.00"});
}

TEST(FeedColumns, ASaleThatMayBeNetIsListed) {
  const FeedReading reading = read_list("Name,Ex VAT,Inc VAT,Special\nMug,10.00,12.00,9.00\n");
  EXPECT_EQ(reading.priced(), Texts{"Mug 12.00"});
  EXPECT_EQ(reading.unread(), Texts{"Special fields.sale_price"});
}

TEST(FeedColumns, TheCurrencyComesFromAColumnOrTheHeader) {
  for (const char* name : {"Ccy", "Whg.", "Anything"})
    EXPECT_EQ(read_mug(name, "CHF").first().currency.code(), "CHF") << name;
  EXPECT_EQ(read_mug("Size", "CUP").first().currency, kEuro);
  EXPECT_EQ(read_list("Name,Price USD,Price EUR\nMug,9.00,8.00\n").priced(), Texts{"Mug 8.00"});
  EXPECT_EQ(read_list("Name,Price (pence)\nMug,450\n", {.terms = {Currency("GBP")}}).priced(), Texts{"Mug 4.50"});
  EXPECT_EQ(read_list("Name,قیمت (تومان)\nMug,4500\n", {.terms = {Currency("IRR")}}).priced(), Texts{"Mug 45000.00"});
  EXPECT_EQ(read_list("Name,価格(万円)\nMug,1.5\n", {.terms = {Currency("JPY")}}).priced(), Texts{"Mug 15000"});
}

TEST(FeedColumns, APriceUnitDividesAndABoxDoesNot) {
  for (const char* unit : {"100", "per 100", "100 Stk", "C"})
    EXPECT_EQ(read_mug("PE", unit).priced(), Texts{"Mug 0.08"}) << unit;
  EXPECT_EQ(read_mug("Per", "each").priced(), Texts{"Mug 8.00"});
  const FeedReading box = read_mug("Per", "box of 10");
  EXPECT_EQ(box.priced(), Texts{"Mug 8.00"});
  EXPECT_EQ(box.first().pack_size, 10);
}

TEST(FeedColumns, QuantitiesInTheHeaderAreBreaks) {
  const FeedReading reading = read_list("Name,Price,10+,Price 100+\nNut,0.30,0.25,0.20\n");
  EXPECT_EQ(reading.first().breaks, (std::vector<PriceBreak>{{10, dec("0.25")}, {100, dec("0.2")}}));
  EXPECT_EQ(read_list("Name,1-9,10-49\nNut,0.30,0.25\n").priced(), Texts{"Nut 0.30"});
  EXPECT_TRUE(read_mug("36-38", "4").first().breaks.empty());
}

TEST(FeedColumns, APriceByMeasureGivesTheContents) {
  EXPECT_EQ(read_mug("Price per 100ml", "3.20").first().contents, "250 ml");
  EXPECT_EQ(read_mug("Grundpreis", "16,00 €/kg").first().contents, "0.5 kg");
  EXPECT_EQ(read_mug("Inhalt;Kategorie", "330 ml;Tassen").first().category, "Tassen");
}

TEST(FeedColumns, StockAndConditionAreFoundUnderOtherNames) {
  for (const char* name : {"Warehouse Stock", "Qty Avail.", "Lagermenge", "Giacenza", "Stan", "Vrije voorraad"})
    EXPECT_EQ(read_mug(name, "0").first().availability, Availability::kOutOfStock) << name;
  EXPECT_EQ(read_mug("Min Stock", "0").first().availability, Availability::kUnknown);
  EXPECT_EQ(read_mug("Status", "Sold out").first().availability, Availability::kOutOfStock);
  EXPECT_EQ(read_mug("Discontinued", "yes").first().availability, Availability::kOutOfStock);
  EXPECT_EQ(read_mug("Quality", "Open box").first().condition, Condition::kUsed);
  EXPECT_EQ(read_mug("Notes", "Can be used in the microwave").first().condition, std::nullopt);
  EXPECT_EQ(read_list("Name,Price,Active\nMug,4,0\nPot,5,1\n").priced(), Texts{"Pot 5.00"});
}

TEST(FeedColumns, AProductIsSoldOutOnlyInAllWarehouses) {
  const FeedReading reading = read_list("Name,Price,Stock North,Stock South\nMug,4,0,0\nPot,5,0,12\n");
  EXPECT_FALSE(reading.first().can_be_bought());
  EXPECT_TRUE(reading.offers.at(1).can_be_bought());
}

TEST(FeedColumns, ValuesTellAColumnFromItsNamesake) {
  EXPECT_EQ(read_mug("Price/Unit", "2.00").priced(), Texts{"Mug 8.00"});
  EXPECT_EQ(read_mug("Promo", "2").priced(), Texts{"Mug 8.00"});
  EXPECT_EQ(read_mug("Unit", "per 100").priced(), Texts{"Mug 0.08"});
  EXPECT_EQ(read_mug("VAT;Total", "1.60;9.60").priced(), Texts{"Mug 9.60"});
  EXPECT_EQ(read_mug("Monthly price", "3.50").unread(), Texts{"Monthly price fields.recurring_fee"});
}

TEST(FeedColumns, CodesAreNoTitle) {
  const FeedReading reading = read_list("Name,Description,Price\nTM-204,Tin Mug,4.00\n88213,Pike Kettle,9.00\n");
  EXPECT_EQ(reading.priced(), (Texts{"Tin Mug 4.00", "Pike Kettle 9.00"}));
  EXPECT_EQ(reading.first().mpn, "TM-204");
  EXPECT_EQ(read_list("Name,Description,Price\nMug,Made of tin,4.00\n").priced(), Texts{"Mug 4.00"});
}

TEST(FeedColumns, AUserCanAddNames) {
  auto words = std::make_shared<WordLists>(built_in_column_words());
  ASSERT_TRUE(words->add("[title]\ntuote\n[price]\nhinta\n"));
  EXPECT_EQ(read_list("Tuote;Hinta\nMuki;4,50\n", {.mapping = {.column_words = words}, .terms = {kEuro}}).priced(),
            Texts{"Muki 4.50"});
  EXPECT_THAT(read_list("Tuote;Hinta\nMuki;4,50\n").error, HasSubstr("no column gives"));
}

TEST(FeedColumns, OtherColumnsSettleThreeDecimals) {
  const FeedReading settled = read_list("Name,Price,Weight\nDiode,1.125,0.35\n");
  EXPECT_EQ(settled.priced(), Texts{"Diode 1.125"});
  EXPECT_FALSE(settled.first().price_guessed);
  const FeedReading open = read_list("Name,Price,Inches\nLaptop,1.125,15.6\nTablet,349,10.1\n");
  EXPECT_EQ(open.priced(), (Texts{"Laptop 1125.00", "Tablet 349.00"}));
  EXPECT_TRUE(open.first().price_guessed);
  EXPECT_FALSE(open.offers.at(1).price_guessed);
}

}  // namespace
}  // namespace pb::worker
