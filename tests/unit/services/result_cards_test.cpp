#include <gmock/gmock.h>

#include "common/infra/base/text.h"
#include "services/worker/page/page.h"

namespace pb::worker {
namespace {

using Lines = std::vector<std::string>;

PageContent results_of(std::string_view body, const std::string& query = "mug") {
  const config::Retailer retailer{.source = config::HtmlSettings{}, .terms = {kEuro}};
  return read_page(cat("<html><body><header><a href='/'>Pike and Co</a> <a href='/cart'>Cart €12.00</a></header>", body,
                       "</body></html>"),
                   {retailer, "https://shop.example/search", query});
}

// "Tin Mug: €4.00", and its stock if it states one.
Lines cards_in(std::string_view body, const std::string& query = "mug") {
  Lines lines;
  for (const Record& record : results_of(body, query).records)
    lines.push_back(tidy(
        cat(record[Field::kTitle].text, ": ", record[Field::kPrice].text, ' ', record[Field::kAvailability].text)));
  return lines;
}

// The layout once for each of three mugs, with NAME, NUMBER and PRICE filled in.
std::string three_mugs(std::string_view layout) {
  std::string html;
  for (const auto& [name, number] : {std::pair("Tin", "4"), {"Oak", "5"}, {"Glass", "6"}}) {
    html += replace_all(replace_all(replace_all(layout, "NAME", name), "PRICE", "€NUMBER.00"), "NUMBER", number);
  }
  return html;
}

TEST(ResultCards, TakeADashForCentsInPlaceOfACurrency) {
  for (const std::string dash : {":-", ",-", ".-"}) {
    EXPECT_EQ(
        cards_in(three_mugs("<li><a href='/p/NUMBER'><h3>NAME Mug</h3><span>NUMBER9" + dash + "</span></a></li>")),
        (Lines{"Tin Mug: 49" + dash, "Oak Mug: 59" + dash, "Glass Mug: 69" + dash}));
  }
}

TEST(ResultCards, AreFoundInAnyLayout) {
  for (const char* layout :
       {"<li><a href='/p/NUMBER'><img src='/NUMBER.png'></a><h3><a href='/p/NUMBER'>NAME Mug</a></h3><b>PRICE</b></li>",
        "<a class='x' href='/p/NUMBER'><div>NAME Mug</div><div><span>PRICE</span></div></a>",
        "<table><tr><td><a href='/p/NUMBER'>NAME <mark>Mug</mark></a></td><td>PRICE</td><td><a "
        "href='/b'>Compare</a></td></tr></table>",
        "<div class='t'><div><i>PRICE</i> <a href='/q/NUMBER'>Quick look</a></div><a class='brand' href='/b'>Pike</a>"
        "<p class='item-name'><a href='/p/NUMBER'>NAME Mug</a></p></div>"}) {
    const std::string html = cat("<h1>Mugs and cups</h1><div>", three_mugs(layout), "</div>");
    EXPECT_EQ(cards_in(html), (Lines{"Tin Mug: €4.00", "Oak Mug: €5.00", "Glass Mug: €6.00"})) << layout;
    EXPECT_EQ(results_of(html).records.at(1)[Field::kUrl].text, "https://shop.example/p/5") << layout;
  }
}

TEST(ResultCards, GiveOnlyThePriceThatIsPaid) {
  for (const char* prices : {"<s>€9.00</s> <b>PRICE</b>", "<span class='old-price'>€9.00</span> <b>PRICE</b>",
                             "<p>€1.20/100 g</p><b>PRICE</b>", "<p><b>€3.50</b> per month</p><p>PRICE</p>",
                             "<p>Save <b>€3.00</b></p><p>PRICE</p>", "<p><b>€3.36</b> <i>excl. VAT</i></p><p>PRICE</p>",
                             "<p style='display:none'>€3.00</p><p>PRICE</p>"}) {
    const std::string card = cat("<li><h3><a href='/p/NUMBER'>NAME Mug</a></h3>", prices, "</li>");
    EXPECT_THAT(cards_in(cat("<h1>Search</h1><ul>", three_mugs(card), "</ul>")), testing::Contains("Tin Mug: €4.00"))
        << prices;
  }
}

TEST(ResultCards, ABadgeCountsUnlessThePageHidesIt) {
  EXPECT_EQ(cards_in("<style>.gone { display: none } .sold .gone { display: block }</style><h1>Suche</h1>"
                     "<div class='c sold'><a href='/1'>Tin Mug</a> <b>4,00 €</b> <i class='gone'>Ausverkauft</i></div>"
                     "<div class='c'><a href='/2'>Oak Mug</a> <b>5,00 €</b> <i class='gone'>Ausverkauft</i></div>"
                     "<div class='c'><a href='/3'>Big Mug</a> <b>6,00 €</b> <button>Vorbestellen</button></div>"),
            (Lines{"Tin Mug: 4,00 € out_of_stock", "Oak Mug: 5,00 €", "Big Mug: 6,00 € preorder"}));
}

TEST(ResultCards, FiltersAndSuggestionsAreNoResults) {
  const std::string filters = "<div><h2>Price range</h2><a href='?b=1'>€5.00</a> <a href='?b=2'>€10.00</a></div>";
  const std::string suggestions =
      cat("<div><h2>You may also like</h2>", three_mugs("<li><a href='/p/NUMBER'>NAME Pot</a> PRICE</li>"), "</div>");
  EXPECT_EQ(cards_in(cat("<h1>No results</h1>", filters, suggestions)), Lines{});
  EXPECT_EQ(cards_in(cat("<h1>1 result</h1>", filters, "<ul><li><a href='/p'>Big Mug</a> <b>€7.00</b></li></ul>",
                         suggestions)),
            Lines{"Big Mug: €7.00"});
}

TEST(ResultCards, AProductsOwnPageIsNoList) {
  EXPECT_EQ(cards_in(cat("<main><h1>Big Mug 400</h1><p class='price'>€7.00</p><button>Add to cart</button></main><ul>",
                         three_mugs("<li><a href='/p/NUMBER'>NAME Mug</a> <b>PRICE</b></li>"), "</ul>")),
            Lines{"Big Mug 400: €7.00 unknown"});
}

TEST(ResultCards, APageThatCallsItselfAProductIsNoListHoweverManyCardsItHas) {
  std::string html = "<meta property='og:type' content='product.item'><h1>Big Mug 400</h1><ul>";
  for (int i = 1; i <= 20; ++i) html += cat("<li><a href='/p/", i, "'>Oak Pot No ", i, "</a> <b>€5.00</b></li>");
  EXPECT_NE(results_of(html + "</ul>").format, "the visible results");
}

TEST(ResultCards, AHeadingThatRepeatsTheQueryIsNoProduct) {
  EXPECT_EQ(cards_in("<h1>Gezocht: tin mug</h1><div><p>This week: socks</p><span class='price'>€3.00</span></div>",
                     "tin mug"),
            Lines{});
}

}  // namespace
}  // namespace pb::worker
