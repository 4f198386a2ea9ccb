#include "services/worker/page/page.h"

#include <gtest/gtest.h>

#include "common/infra/base/text.h"
#include "common/infra/xml/xml.h"
#include "services/worker/page/page_text.h"
#include "services/worker/reading/source_error.h"

namespace pb::worker {
namespace {

PageContent read_test_page(std::string_view html, std::string query = "") {
  static const config::Retailer retailer{.source = config::HtmlSettings{}, .terms = {.currency = kEuro}};
  const bool is_product = query.empty();
  return read_page(html, {retailer, "https://shop.example/p/1", std::move(query), is_product});
}

std::string lamp_page(std::string_view offers, std::string_view shown = "", std::string_view name = "Desk Lamp") {
  return cat("<h1>", name, "</h1><p class=price>", shown, R"(</p><script type="application/ld+json">)",
             R"({"@type": "Product", "name": ")", name, R"(", "offers": )", offers, "}</script>");
}

std::string specified(std::string_view specifications, std::string_view more = "") {
  return cat(R"({"@type": "Offer", )", more, R"("priceSpecification": [)", specifications, "]}");
}

// Each record's price, with what qualifies it.
std::string prices_on(std::string_view html) {
  std::vector<std::string> prices;
  for (const Record& record : read_test_page(html).records) {
    std::string& text = prices.emplace_back(record[Field::kPrice].text);
    for (const Field field : {Field::kPricePer, Field::kPackSize, Field::kTaxIncluded, Field::kFromPrice}) {
      if (!record[field].text.empty()) text += cat(' ', kFieldNames[field], '=', record[field].text);
    }
    for (const Record::Listed& step : record.breaks) text += cat(' ', step.key, ':', step.price.text);
  }
  return join(prices, ", ");
}

TEST(SchemaOrg, APriceCountsOnlyBetweenItsDates) {
  EXPECT_EQ(
      prices_on(lamp_page(specified(R"({"price": 30, "validThrough": "2019-05-01T10:00:00+02:00"}, {"price": 45})"))),
      "45");
  EXPECT_EQ(prices_on(lamp_page(specified(R"({"price": 30, "validFrom": "2999-01-01"}, {"price": 45})"))), "45");
  EXPECT_EQ(prices_on(lamp_page(specified(R"({"price": 45}, {"price": 30, "validThrough": "2999-01-01"})"))), "30");
  EXPECT_EQ(prices_on(lamp_page(
                specified(R"({"price": 30, "validThrough": "2019-05-01"}, {"price": 45})", R"("price": 30, )"))),
            "45");
  EXPECT_EQ(prices_on(lamp_page(R"([{"price": 30, "priceValidUntil": "2019-05-01"}, {"price": 45}])")), "45");
}

TEST(SchemaOrg, ALapsedPriceAloneHoldsUnlessThePageShowsAnother) {
  const std::string_view lapsed = R"({"price": 30, "priceValidUntil": "2019-05-01"})";
  EXPECT_EQ(prices_on(lamp_page(lapsed, "30,00 €")), "30");
  EXPECT_EQ(prices_on(lamp_page(lapsed, "45,00 €")), "45,00 €");
}

TEST(SchemaOrg, APartOfTheCostIsNotThePrice) {
  for (const std::string_view part :
       {R"("priceComponentType": "https://schema.org/Downpayment")", R"("billingDuration": "P1Y")",
        R"("unitCode": "MON")", R"("referenceQuantity": {"value": 1, "unitText": "month"})"}) {
    const std::string instalment = cat(R"({"price": 5, )", part, '}');
    EXPECT_EQ(prices_on(lamp_page(specified(instalment + R"(, {"price": 45})"))), "45") << part;
    EXPECT_EQ(prices_on(lamp_page(specified(instalment, R"("price": "5.00", )"), "5,00 €")), "") << part;
  }
}

TEST(SchemaOrg, ALeaseIsNoSale) {
  const std::string lease = R"({"price": 5, "businessFunction": {"@id": "gr:LeaseOut"}})";
  EXPECT_EQ(prices_on(lamp_page(cat('[', lease, R"(, {"price": 45, "businessFunction": "gr:Sell"}])"))), "45");
  EXPECT_EQ(prices_on(lamp_page(lease, "5,00 €")), "");
  EXPECT_EQ(prices_on(lamp_page(R"([{"@type": "OfferForLease", "price": 5}, {"price": 45}])")), "45");
}

TEST(SchemaOrg, AReferenceQuantitySaysWhatThePriceIsFor) {
  const auto per = [](std::string_view quantity) {
    return specified(cat(R"({"price": 12, "referenceQuantity": )", quantity, '}'));
  };
  EXPECT_EQ(prices_on(lamp_page(per(R"({"value": "50", "unitCode": "H87"})"))), "12 price_per=50");
  EXPECT_EQ(prices_on(lamp_page(per(R"({"value": 1, "unitCode": "DZN"})"))), "12 price_per=12");
  EXPECT_EQ(prices_on(lamp_page(per(R"({"value": 50})"), "", "Lamp Wicks, 50 pieces")), "12 pack_size=50");
  EXPECT_EQ(prices_on(lamp_page(per(R"({"value": 1, "unitText": "kg"})"))), "");
  EXPECT_EQ(prices_on(lamp_page(per(R"({"value": 200, "unitCode": "MLT", "valueReference": {"value": 100}})"))), "12");
}

TEST(SchemaOrg, TheGrossPriceGoesBeforeTheNetOne) {
  const std::string net = R"({"price": 50, "valueAddedTaxIncluded": false},
      {"price": 40, "valueAddedTaxIncluded": "False", "eligibleQuantity": {"minValue": 10}})";
  const std::string gross = R"({"price": 60, "valueAddedTaxIncluded": true},
      {"price": 48, "valueAddedTaxIncluded": true, "eligibleQuantity": {"minValue": 10}})";
  EXPECT_EQ(prices_on(lamp_page(specified(cat(net, ',', gross)))), "60 tax_included=true 10:48");
  EXPECT_EQ(prices_on(lamp_page(specified(cat(net, ',', gross), R"("price": 50, )"))), "60 tax_included=true 10:48");
  EXPECT_EQ(prices_on(lamp_page(specified(net))), "50 tax_included=false 10:40");
}

TEST(SchemaOrg, ARangeOnSaleIsAFromPrice) {
  const auto range = [](std::string_view high) {
    return lamp_page(
        specified(R"({"price": 20, "priceType": "SalePrice"})", cat(R"("lowPrice": 20, "highPrice": )", high, ',')));
  };
  EXPECT_EQ(prices_on(range("35")), "20 from_price=true");
  EXPECT_EQ(prices_on(range("20.00")), "20");
}

TEST(PageReader, TakesThePayablePriceOfThePagesOwnProduct) {
  EXPECT_EQ(prices_on("<h1>Desk Lamp</h1><del>59,00 €</del> <span class=price>45,00 €</span>"
                      "<div><h2>You may also like</h2><p>Bulb</p><span class=price>3,00 €</span></div>"),
            "45,00 €");
  EXPECT_EQ(prices_on(R"(<div itemscope itemtype="https://schema.org/Product"><h1 itemprop=name>Desk Lamp</h1>
      <div itemprop=offers itemscope itemtype="https://schema.org/Offer"><meta itemprop=price content=45.00></div></div>)"),
            "45.00");
  EXPECT_EQ(prices_on(R"(<meta property="product:price:amount" content="45.50"><h1>Desk Lamp</h1>)"), "45.50");
}

TEST(PageReader, ListsResultsWithoutAPriceAsLinks) {
  const PageContent content = read_test_page(
      "<h1>Search results</h1><a href='/p/7#top'>Brass Desk Lamp</a><a href='/cart'>Your cart</a>", "desk lamp");
  EXPECT_TRUE(content.records.empty());
  EXPECT_EQ(content.links, std::vector<std::string>{"https://shop.example/p/7"});
}

TEST(PageReader, ReportsAChallengeAsBlocked) {
  try {
    read_test_page("<form id=challenge-form>One moment</form>");
    FAIL();
  } catch (const SourceError& error) {
    EXPECT_EQ(error.status, Status::kBlocked);
  }
}

TEST(PageText, IsDecodedAsItIsDeclared) {
  const auto last_word = [](const std::string& bytes, std::string_view type, const std::string& setting = "") {
    const std::string text = decode_page(bytes, type, setting);
    return text.substr(text.rfind('>') + 1);
  };
  EXPECT_EQ(last_word("<p>\x80", "text/html; charset=\"US-ASCII\""), "€");
  EXPECT_EQ(last_word("<meta charset=utf-8><p>\xA3", "text/html;charset=iso-8859-2"), "Ł");
  EXPECT_EQ(last_word("<meta charset='koi8-r'><p>\xD1", "text/html; charset=nonsense"), "я");
  EXPECT_EQ(last_word("<META HTTP-EQUIV=content-type CONTENT='text/html; charset=latin1'><p>\x80", ""), "€");
  EXPECT_EQ(last_word("<!-- <meta charset=koi8-r> --><link charset=koi8-r><meta charset=cp1250><p>\xA3", ""), "Ł");
  EXPECT_EQ(last_word("\xEF\xBB\xBF<p>€", "text/html; charset=latin1"), "€");
  EXPECT_EQ(last_word("<meta charset=utf-16><p>€", "text/html"), "€");
  EXPECT_EQ(last_word("<p>€\xFF", ""), "€\uFFFD");
  EXPECT_EQ(last_word("<p>€", "text/html; charset=latin1", "utf-8"), "€");
}

TEST(Html, KnowsTheReferencesThatABrowserKnows) {
  EXPECT_EQ(xml::html_to_text("&dollar;4&comma;000&period;5 &lpar;a&plus;b&rpar; &#128;9 &pound12 &euro;"),
            "$4,000.5 (a+b) €9 £12 €");
  EXPECT_EQ(xml::html_to_text("&amp;dollar; &nonsense; R&D &LT;b&GT; &"), "&dollar; &nonsense; R&D <b> &");
  const auto page = xml::parse_html("<a href='/?a=1&copy=2&sol;'>x</a><script>'&sol;'</script>");
  const xml::Node body = page->root()["body"];
  EXPECT_EQ(body["a"].attribute("href"), "/?a=1&copy=2/");
  EXPECT_EQ(body["script"].text(), "'&sol;'");
}

}  // namespace
}  // namespace pb::worker
