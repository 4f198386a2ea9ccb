#include <gmock/gmock.h>

#include "common/domain/money/price_text.h"
#include "common/infra/base/text.h"
#include "services/worker/page/page.h"

namespace pb::worker {
namespace {

const config::Retailer& euro_shop() {
  static const config::Retailer retailer{.source = config::HtmlSettings{}, .terms = {.currency = kEuro}};
  return retailer;
}

// "40.00", and "net" or the stock where the record states them; empty if there is no price.
std::string summary_of(const std::vector<Record>& records) {
  if (records.empty()) return "";
  const Record& record = records.front();
  MarkEvidence unused;
  const auto price = read_price(record[Field::kPrice].text, {kEuro}, unused);
  const std::string& stock = record[Field::kAvailability].text;
  return tidy(cat(price ? price->money.amount_text() : "", record[Field::kTaxIncluded].text == "false" ? " net " : " ",
                  contains(stock, "nknown") ? "" : stock));
}

std::string on_product_page(std::string_view shown, std::string_view marked_price = "") {
  const std::string markup =
      marked_price.empty()
          ? ""
          : cat(R"(<script type="application/ld+json">{"@type": "Product", "name": "Brass Lamp",)",
                R"("offers": {"availability": "in_stock", "price": ")", marked_price, R"("}}</script>)");
  const std::string html =
      cat("<title>Brass Lamp</title>", markup, "<nav><a href=/>Home</a></nav><main><h1>Brass Lamp</h1>", shown,
          "</main><footer>About us</footer>");
  return summary_of(read_page(html, {euro_shop(), "https://shop.example/p/1", "", true}).records);
}

// The first of three cards.
std::string on_card(std::string_view shown) {
  std::string html = "<h1>Search results</h1><ul>";
  for (const char* name : {"Brass", "Oak", "Glass"})
    html += cat("<li><h3><a href=/p/", name, '>', name, " Lamp</a></h3>", shown, "</li>");
  return summary_of(read_page(html + "</ul>", {euro_shop(), "https://shop.example/search", "lamp"}).records);
}

void expect_everywhere(std::string_view expected, std::initializer_list<std::string_view> layouts) {
  for (const std::string_view shown : layouts) {
    EXPECT_EQ(on_product_page(shown), expected) << "page: " << shown;
    EXPECT_EQ(on_card(shown), expected) << "card: " << shown;
  }
}

// Each of the other amounts above the price, below it, and alone.
void expect_no_price(std::initializer_list<std::string_view> others) {
  const std::string_view price = "<div><span class=price>€40.00</span></div>";
  for (const std::string_view other : others) {
    expect_everywhere("40.00", {cat("<div>", other, "</div>", price), cat(price, "<div>", other, "</div>")});
    expect_everywhere("", {cat("<div>", other, "</div>")});
  }
}

TEST(PriceLabels, ARateIsNoPrice) {
  expect_no_price({"From <b class=price>€12.00</b>/mo for 4 months", "<b class=price>€12.00</b><i>a month</i>",
                   "or 4 interest-free payments of <b class=price>€10.00</b> with Paylater",
                   "<i>Monatsrate</i><b class=price>12,00 €</b>", "<b class=price>12,00 €</b><i>p/mnd</i>",
                   "Monatliche Rate: <b class=price>12,00 €</b>", "ab <b class=price>12,00 €</b> mtl.",
                   "ou 4x de <b class=price>12,00 €</b> sem juros", "<b>4x</b> de <b class=price>12,00 €</b>",
                   "Payez en 4 fois <b class=price>12,00 €</b>", "3 cuotas sin interés de <b class=price>14,00 €</b>",
                   "<b class=price>12,00 €</b> <i>al mese</i>", "<b class=price>12,00 €</b> per maand",
                   "<i>Rata od</i> <b class=price>12,00 €</b>", "月々 <b class=price>€12</b>"});
}

TEST(PriceLabels, ACountOfPaymentsMarksOnlyTheAmountThatAddsUpToThePrice) {
  expect_everywhere("40.00", {"<p><b class=price>10,00 €</b><i>x 4 sans frais</i></p><p class=price>40,00 €</p>",
                              "<p><i>4 raty ×</i><b class=price>10,00 €</b></p><p class=price>40,00 €</p>",
                              "<p>Pack of 2x</p><p class=price>€40.00</p>",
                              "<p><b class=price>40,00 €</b><i>em até 10x sem juros</i></p>"});
}

TEST(PriceLabels, AMembersPriceIsNoPrice) {
  expect_no_price({"<i>Member price</i> <b class=price>€35.00</b>", "<b class=price>€35.00</b> for members",
                   "<b class=price>Clubcard price €35.00</b>", "Im Abo: <b class=price>35,00 €</b>",
                   "<i>Prix adhérent</i><b class=price>35,00 €</b>", "<b class=price>€35.00</b> with code LAMP",
                   "Preço para assinantes: <b class=price>35,00 €</b>"});
  expect_everywhere(
      "40.00", {"<div><h4>Subscribe and save 10%</h4><p class=price>€36.00</p><p>Cancel any time</p></div>"
                "<div><h4>One-time purchase</h4><p class=price>€40.00</p></div>",
                "<p><b class=price>36,00 €</b><i>Spar-Abo</i></p><p><b class=price>40,00 €</b><i>Einmalig</i></p>",
                "<p><b class=price>€36.00</b><i>after €4 voucher</i></p><p class=price>€40.00</p>",
                "<dl><dt>Members</dt><dd class=price>€36.00</dd><dt>Non-members</dt><dd class=price>€40.00</dd></dl>"});
}

TEST(PriceLabels, ADepositASavingOrAGiftIsNoPrice) {
  expect_no_price({"zzgl. <b class=price>15,00 €</b> Pfand", "<b class=price>15,00 €</b><i>Kistenpfand</i>",
                   "<i>Deposit</i><b class=price>€15.00</b>", "+ <b class=price>15,00 €</b> statiegeld",
                   "Apply <b class=price>€15.00</b> coupon", "You save <b class=price>€15.00</b>",
                   "Free bulb worth <b class=price>€15.00</b>", "Geschenk im Wert von <b class=price>15,00 €</b>",
                   "Free delivery over <b class=price>€50.00</b>", "Livraison gratuite dès <b class=price>50,00 €</b>",
                   "Shipping: <b class=price>€15.00</b>"});
}

TEST(PriceLabels, AFormerPriceIsNoPrice) {
  expect_no_price({"Was <b class=price>€55.00</b>", "<i>UVP</i> <b class=price>55,00 €</b>",
                   "<b class=price>€55.00</b> <i>RRP</i>", "au lieu de <b class=price>55,00 €</b>"});
  expect_everywhere("40.00",
                    {"<p>De: <b class=price>55,00 €</b></p><p>Por: <b class=price>40,00 €</b></p>",
                     "<p>Van <b class=price>55,00 €</b> voor <b class=price>40,00 €</b></p>",
                     "<p>Regular price <b class=price>€55.00</b></p><p>Sale price <b class=price>€40.00</b></p>",
                     "<p>Regular price <b class=price>€40.00</b></p>"});
}

TEST(PriceLabels, ThePriceWithTaxGoesBeforeTheNetOne) {
  expect_everywhere("48.00",
                    {"<p class=price>€40.00<span>（税込 €48.00）</span></p>",
                     "<p><b class=price>€40.00</b> ex VAT <b>€48.00</b> inc VAT</p>",
                     "<p><b class=price>€40.00</b> + VAT</p><p>(<b>€48.00</b> inc. VAT)</p>",
                     "<p class=price>40,00 € <i>HT</i></p><p>48,00 € <i>TTC</i></p>",
                     "<p><i>Nettopreis</i><b class=price>40,00 €</b></p><p><i>Bruttopreis</i><b>48,00 €</b></p>",
                     "<p>Netto: <b class=price>40,00 €</b></p><p>Brutto: <b>48,00 €</b></p>"});
  expect_everywhere("40.00", {"<p class=price><b>€40.00</b><span><b>€47.90</b><i>VAT included</i></span></p>"});
  expect_everywhere("40.00 net", {"<p><b class=price>40,00 €</b> <i>zzgl. 19 % MwSt.</i></p>"});
}

TEST(PriceLabels, WordsThatOnlyStandNearThePriceLeaveItAlone) {
  expect_everywhere(
      "40.00",
      {"<p><i>Free delivery</i><b class=price>€40.00</b></p>",
       "<p><i>Deal of the week</i><b class=price>€40.00</b></p>",
       "<p><i>Subscribe and save</i><b class=price>€40.00</b></p>",
       "<p><s>€50.00</s><i>Save 20%</i><b class=price>€40.00</b></p>",
       "<p>Discount price: <b class=price>€40.00</b></p>", "<p>Great value <b class=price>€40.00</b></p>",
       "<p><b class=price>40,00 €</b> inkl. MwSt., zzgl. Versand</p>", "<p><b class=price>40,00 €</b> inkl. Pfand</p>",
       "<p><b class=price>€40.00</b><i>Net weight 2 kg</i></p>",
       "<p><b class=price>€40.00</b><i>2 year warranty</i></p><p>Not yet rated</p>",
       "<p><b class=price>€40.00</b> or <b>€12.00</b> monthly</p>"});
}

TEST(PriceLabels, ATitleThatEndsLikeALabelIsNone) {
  for (const char* title : {"Cargo Pant", "Sports Watch with Heart Rate", "Desk Planner Monthly", "Model Car Avant"}) {
    std::string html = "<h1>Search results</h1>";
    for (const char* name : {"Red", "Blue", "Grey"})
      html += cat("<a href=/p/", name, "><div>", name, ' ', title, "</div><div>€40.00</div></a>");
    EXPECT_EQ(summary_of(read_page(html, {euro_shop(), "https://shop.example/search", title}).records), "40.00")
        << title;
  }
}

TEST(PriceLabels, TheWaysToBuyAProductAreNoResults) {
  const PageContent content = read_page(
      "<h1>Brass Lamp</h1><div><h4>Subscribe and save</h4><b class=price>€36.00</b></div>"
      "<div><h4>One-time purchase</h4><b class=price>€40.00</b></div>",
      {euro_shop(), "https://shop.example/search", "lamp"});
  ASSERT_EQ(summary_of(content.records), "40.00");
  EXPECT_EQ(content.records.front()[Field::kTitle].text, "Brass Lamp");
}

TEST(PriceLabels, AnAuctionHasNoPriceUnlessItCanBeBoughtAtOnce) {
  expect_no_price({"Current bid: <b class=price>€15.00</b>", "<b class=price>15,00 €</b><i>3 Gebote</i>"});
  expect_everywhere("", {"<p class=price>€15.00</p><button>Place bid</button>"});
  expect_everywhere("40.00", {"<p>Starting bid: <b class=price>€15.00</b></p><button>Place bid</button>"
                              "<p class=price>€40.00</p><button>Buy it now</button>"});
}

TEST(PriceLabels, MarkupYieldsToThePagesOwnLabel) {
  EXPECT_EQ(on_product_page("<p><b>€12.00</b> per month</p><p class=price>€40.00</p>", "12.00"), "40.00 in_stock");
  EXPECT_EQ(on_product_page("<p>Member price: €35.00</p><p class=price>€40.00</p>", "35.00"), "40.00 in_stock");
  EXPECT_EQ(on_product_page("<p>€12.00/month</p><p class=price>€40.00</p>", "12.00"), "40.00 in_stock");
  EXPECT_EQ(on_product_page("<p>Starting bid: €15.00</p>", "15.00"), "");
  EXPECT_EQ(on_product_page("<p>Free delivery over €40.00</p>", "40.00"), "40.00 in_stock");
}

TEST(BuyBox, APreorderButtonIsNoStock) {
  expect_everywhere("40.00 preorder", {"<p class=price>€40.00</p><button>Pre-order now</button>",
                                       "<p class=price>40,00 €</p><input type=submit value='Jetzt vorbestellen'>",
                                       "<p class=price>40,00 €</p><button><span>Précommander</span></button>"});
  EXPECT_EQ(on_product_page("<button>Pre-order</button>", "40.00"), "40.00 preorder");
}

TEST(BuyBox, ASoldOutButtonBeatsMarkupUnlessAnotherButtonBuys) {
  EXPECT_EQ(on_product_page("<button disabled>Sold out</button>", "40.00"), "40.00 out_of_stock");
  EXPECT_EQ(on_product_page("<p>Ausverkauft</p><button disabled>In den Warenkorb</button>", "40.00"),
            "40.00 out_of_stock");
  EXPECT_EQ(on_product_page("<button>Sold out</button><button>Add to cart</button>", "40.00"), "40.00 in_stock");
  EXPECT_EQ(on_product_page("<ul><li>Blue <button>Sold out</button></li></ul>", "40.00"), "40.00 in_stock");
  EXPECT_EQ(on_product_page("<button disabled>XL - sold out</button>", "40.00"), "40.00 in_stock");
}

}  // namespace
}  // namespace pb::worker
