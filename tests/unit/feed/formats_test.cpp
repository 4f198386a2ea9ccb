#include "tests/unit/support/feeds.h"

namespace pb::worker {
namespace {

using testing::HasSubstr;

TEST(FeedFormats, WixVariantsTakeTheirProductsPriceAndDiscount) {
  const FeedReading reading = read_list(
      "handleId,fieldType,name,price,surcharge,visible,discountMode,discountValue,inventory,productOptionDescription1\n"
      "a,Product,Mug,10,,true,PERCENT,10,,S;L;XL\n"
      "a,Variant,,,,true,,,InStock,S\n"
      "a,Variant,,,2,true,,,OutOfStock,L\n"
      "a,Variant,,,3,false,,,InStock,XL\n"
      "b,Product,Pot,20,,true,AMOUNT,5,7,\n"
      "c,Product,Lid,3,,false,,,InStock,\n");
  EXPECT_EQ(reading.priced(), (Texts{"Mug S 9.00", "Mug L 10.80", "Pot 15.00"}));
  EXPECT_FALSE(reading.offers.at(1).can_be_bought());
  EXPECT_EQ(reading.offers.at(2).stock, 7);
  EXPECT_EQ(read_list("handle,fieldType,name,visible,price,productOptionChoices1\n"
                      "a,PRODUCT,Mug,TRUE,,\na,VARIANT,,TRUE,4,S\na,MEDIA,,,,\nb,PRODUCT,Pot,TRUE,9,\n")
                .priced(),
            (Texts{"Mug S 4.00", "Pot 9.00"}));
}

TEST(FeedFormats, PrestaShopDiscountsHoldWithinTheirDates) {
  const FeedReading reading = read_list(
      "ID;Active (0/1);Name *;Price tax excluded;Wholesale price;Discount amount;Discount percent;"
      "Discount from (yyyy-mm-dd);Discount to (yyyy-mm-dd);Quantity\n"
      "1;1;Mug;10;4;2;;;;5\n2;1;Pot;20;9;;50;2019-01-01;2019-01-31;0\n3;0;Lid;3;1;;;;;9\n");
  EXPECT_EQ(reading.priced(), (Texts{"Mug 8.00", "Pot 20.00"}));
  EXPECT_EQ(reading.first().tax_included, false);
  EXPECT_EQ(reading.offers.at(1).stock, 0);
}

TEST(FeedFormats, WooCommerceIsReadInOtherLanguages) {
  for (const char* header :
       {"Typ;Name;Veröffentlicht;Datum, an dem der Angebotspreis endet;Vorrätig?;Angebotspreis;Regulärer Preis",
        "Type;Nom;Publié;Date de fin de promo;En stock ?;Tarif promo;Tarif régulier",
        "Tipo;Nombre;Publicado;Día en que termina el precio rebajado;¿En inventario?;Precio rebajado;Precio normal",
        "Tipo;Nome;Pubblicato;Data in cui termina l'offerta;In stock?;Prezzo in offerta;Prezzo di listino",
        "Type;Naam;Gepubliceerd;Einddatum actieprijs;Op voorraad?;Actieprijs;Reguliere prijs",
        "Rodzaj;Nazwa;Opublikowano;Data zakończenia promocji;W magazynie?;Cena promocyjna;Cena"}) {
    const FeedReading reading =
        read_list(cat(header, "\nsimple;Mug;1;2019-01-31 23:59:59;0;3;4\nsimple;Pot;1;;1;7;9\nsimple;Lid;-1;;1;;2\n"));
    ASSERT_EQ(reading.priced(), (Texts{"Mug 4.00", "Pot 7.00"})) << header;
    EXPECT_FALSE(reading.first().can_be_bought()) << header;
  }
}

TEST(FeedFormats, IdealoMarksUsedGoodsInAColumn) {
  const Offer offer = read_list("sku,title,price,deliveryTime,used,quantity\n1,Speaker,40,2 days,true,0\n").first();
  EXPECT_EQ(offer.condition, Condition::kUsed);
  EXPECT_TRUE(offer.can_be_bought());
}

TEST(FeedFormats, GoogleAttributesLimitAnOffer) {
  const FeedReading reading = read_list(
      "id\ttitle\tprice\tauto_pricing_min_price\tshipping\tfree_shipping_threshold\texpiration_date\tsubscription_"
      "cost\n"
      "1\tMug\t4.00 EUR\t3.00 EUR\tDE:BY::0.00 EUR,DE:::5.00 EUR,AT:9::1.00 EUR\tDE:30.00 EUR\t2019-01-01\t\n"
      "2\tPhone\t1.00 EUR\t\t\t\t\tmonth:24:20.00 EUR\n");
  EXPECT_EQ(reading.priced(), Texts{"Mug 4.00"});
  EXPECT_EQ(reading.first().shipping, (std::vector<ShippingRate>{{"DE", Money{dec("5"), kEuro}, dec("30")}, {"AT"}}));
  EXPECT_EQ(reading.first().expires_at, parse_time("2019-01-01"));
  EXPECT_THAT(reading.first_rejection(), HasSubstr("recurring fee"));
}

TEST(FeedFormats, HeurekaGivesThePriceWithTax) {
  const FeedReading reading = read_list(R"(<SHOP>
    <SHOPITEM><PRODUCTNAME>Hrnek</PRODUCTNAME><PRICE>100</PRICE><PRICE_VAT>121,00</PRICE_VAT><DELIVERY_DATE>0</DELIVERY_DATE>
      <DELIVERY><DELIVERY_PRICE>79</DELIVERY_PRICE><DELIVERY_PRICE_COD>109</DELIVERY_PRICE_COD></DELIVERY></SHOPITEM>
    <SHOPITEM><PRODUCT>Konvice</PRODUCT><PRICE_VAT>300</PRICE_VAT><ITEM_TYPE>bazar</ITEM_TYPE>
      <DELIVERY_DATE>2098-01-01</DELIVERY_DATE></SHOPITEM></SHOP>)");
  EXPECT_EQ(reading.priced(), (Texts{"Hrnek 121.00", "Konvice 300.00"}));
  EXPECT_EQ(reading.first().availability, Availability::kInStock);
  EXPECT_EQ(reading.first().shipping, (std::vector<ShippingRate>{{"", Money{dec("79"), kEuro}}}));
  EXPECT_EQ(reading.offers.at(1).condition, Condition::kUsed);
  EXPECT_EQ(reading.offers.at(1).availability, Availability::kPreorder);
}

TEST(FeedFormats, YandexOffersShareTheShopsCategoriesAndDelivery) {
  const FeedReading reading = read_list(R"(<!DOCTYPE yml_catalog SYSTEM "shops.dtd"><yml_catalog><shop>
    <categories><category id="3">Посуда</category></categories><delivery-options><option cost="250"/></delivery-options>
    <offers><offer id="1" type="vendor.model"><typePrefix>Кружка</typePrefix><vendor>Пайк</vendor><model>K1</model>
      <price>400</price><oldprice>900</oldprice><currencyId>RUR</currencyId><categoryId>3</categoryId></offer>
    <offer id="2" available="false"><name>Стол</name><price from="true">5000</price><currencyId>RUB</currencyId>
      <delivery>false</delivery></offer></offers></shop></yml_catalog>)");
  EXPECT_EQ(reading.priced(), (Texts{"Кружка Пайк K1 400.00", "Стол 5000.00"}));
  EXPECT_EQ(reading.first().category, "Посуда");
  EXPECT_EQ(reading.first().shipping, (std::vector<ShippingRate>{{"", Money{dec("250"), Currency("RUB")}}}));
  const Offer& table = reading.offers.at(1);
  EXPECT_TRUE(table.from_price && table.collection_only && !table.can_be_bought());
}

TEST(FeedFormats, BmecatGivesTheCurrentCustomerPriceWithItsBreaks) {
  constexpr std::string_view kCatalogue = R"(<BMECAT><HEADER><CATALOG><CURRENCY>CHF</CURRENCY></CATALOG></HEADER>
    <T_NEW_CATALOG><PRODUCT><PRODUCT_DETAILS><DESCRIPTION_SHORT>Nut</DESCRIPTION_SHORT></PRODUCT_DETAILS>
    <PRODUCT_ORDER_DETAILS><PRICE_QUANTITY>100</PRICE_QUANTITY><QUANTITY_MIN>10</QUANTITY_MIN></PRODUCT_ORDER_DETAILS>
    <PRODUCT_PRICE_DETAILS><DATETIME type="valid_end_date"><DATE>2019-12-31</DATE></DATETIME>
      <PRODUCT_PRICE price_type="net_customer"><PRICE_AMOUNT>1</PRICE_AMOUNT></PRODUCT_PRICE></PRODUCT_PRICE_DETAILS>
    <PRODUCT_PRICE_DETAILS><PRODUCT_PRICE price_type="net_list"><PRICE_AMOUNT>30</PRICE_AMOUNT></PRODUCT_PRICE>
      <PRODUCT_PRICE price_type="net_customer"><PRICE_AMOUNT>20.000</PRICE_AMOUNT><TAX>0.081</TAX></PRODUCT_PRICE>
      <PRODUCT_PRICE price_type="net_customer"><PRICE_AMOUNT>20</PRICE_AMOUNT><PRICE_FACTOR>0.5</PRICE_FACTOR>
        <LOWER_BOUND>500</LOWER_BOUND></PRODUCT_PRICE></PRODUCT_PRICE_DETAILS></PRODUCT></T_NEW_CATALOG></BMECAT>)";
  for (const char* product : {"PRODUCT", "ARTICLE"}) {
    const Offer offer = read_list(replace_all(kCatalogue, "PRODUCT", product)).first();
    EXPECT_EQ((Money{offer.price.value(), offer.currency}.to_string()), "0.20 CHF");
    EXPECT_EQ(offer.breaks, (std::vector<PriceBreak>{{500, dec("0.1")}}));
    EXPECT_EQ(std::tuple(offer.tax_included, offer.tax_percent, offer.min_order), std::tuple(false, dec("8.1"), 10));
  }
}

std::string xml_list(std::string_view start, std::string_view title) {
  return cat(start, "<list><item><title>", title, "</title><price>4</price></item></list>");
}

TEST(FeedXml, IsReadAsShopsWriteIt) {
  const std::vector<std::array<const char*, 3>> cases = {
      {"", "Th&eacute; &amp; Caf&#233;&excl;", "Thé & Café!"},
      {"", "B&B Mug & Lid &x; <5 cm", "B&B Mug & Lid &x; <5 cm"},
      {"", "<![CDATA[A &amp; B]]><!-- & -->", "A &amp; B"},
      {"", "Tin\x0BMug&#1;", "Tin Mug"},
      {"\n<?xml version='1.0' encoding='ISO-8859-1'?>", "Mug \x80", "Mug €"},
      {"<?xml version='1.0' encoding='utf-16'?>", "Mug", "Mug"},
      {"<!DOCTYPE list [<!-- it's --><!ENTITY b 'Pike &amp; Co'><!ENTITY % x SYSTEM 'x.ent'>%x;]>", "&b; Mug",
       "Pike & Co Mug"}};
  for (const auto& [start, written, title] : cases) {
    const FeedReading reading = read_list(xml_list(start, written));
    EXPECT_EQ(reading.priced(), Texts{cat(title, " 4.00")}) << reading.error;
  }
}

TEST(FeedXml, KeepsItsLineNumbersAndExpandsNoNestedEntity) {
  EXPECT_EQ(read_list(xml_list("<!DOCTYPE list [\n\n]>\n", "")).notes.rejected.kept.at(0).where, "line 4");
  EXPECT_THAT(read_list(xml_list("<!DOCTYPE list [<!ENTITY a 'x'><!ENTITY b '&a;&a;'>]>", "&b;")).error,
              HasSubstr("not loaded"));
}

TEST(FeedJson, NamesTheCauseOfAnError) {
  EXPECT_THAT(read_list("// prices\n[{\"title\": \"Mug\", \"price\": 4}]").error, HasSubstr("comment"));
  EXPECT_THAT(read_list("```json\n[{\"title\": \"Mug\", \"price\": 4}]\n```").error, HasSubstr("code fence"));
  EXPECT_THAT(read_list("[\n{\"title\": \"Mug\",\n\"price\" 4}\n]").error, HasSubstr("line 3"));
  EXPECT_THAT(read_list("[\n{\"title\": \"Mug").error, HasSubstr("cut off at line 2"));
  EXPECT_EQ(read_list("# prices\ntitle,price\nMug,4\n").priced(), Texts{"Mug 4.00"});
}

TEST(FeedJson, ABrokenEscapeCostsNothing) {
  EXPECT_EQ(read_list(R"([{"title": "Tom\'s Mug \ud83d\ude00", "price": 4, "note": "cut \ud83d", "path": "C:\x\\"}])")
                .priced(),
            Texts{"Tom's Mug 😀 4.00"});
}

}  // namespace
}  // namespace pb::worker
