#include <gmock/gmock.h>

#include "common/domain/ranking/grouping.h"
#include "common/domain/ranking/products.h"
#include "common/infra/json/json.h"
#include "services/frontend/result_writer.h"
#include "tests/unit/support/generators.h"
#include "tests/unit/support/searches.h"

namespace pb::search {
namespace {

std::vector<std::string> titles_of(const SearchResult& result) {
  std::vector<std::string> titles;
  titles.reserve(result.ranking.offers.size());
  for (const ranking::Entry* entry : result.ranking.offers) titles.push_back(entry->offer->title);
  return titles;
}

// Whether two offers of one category are listed as one product.
bool are_one_product(const char* first, const char* second) {
  std::vector<RetailerReply> replies = {{{offer_of(first)}}, {{offer_of(second)}}};
  for (RetailerReply& reply : replies) reply.offers[0].category = "all";
  return result_of({{"category", "all"}}, replies).ranking.product_count == 1;
}

TEST(Products, JoinOneProductInOtherWords) {
  EXPECT_TRUE(are_one_product("Lark Q5 Headphones", "LARK Q5 wireless headphones"));
  EXPECT_TRUE(are_one_product("Fenna Basil Olive Oil 250ml", "Fenna Olive Oil, Basil, 0.25 l"));
}

TEST(Products, KeepVarietiesSizesAndSetsApart) {
  EXPECT_FALSE(are_one_product("Lark Q5 Headphones", "Lark Q6 Headphones"));
  EXPECT_FALSE(are_one_product("Fenna Basil Infused Extra Virgin Olive Oil 250ml",
                               "Fenna Garlic Infused Extra Virgin Olive Oil 250ml"));
  EXPECT_FALSE(are_one_product("Fenna Olive Oil with Basil", "Fenna Olive Oil with Garlic"));
  EXPECT_FALSE(are_one_product("Corrie 12 Year Whisky 70cl", "Corrie 12 Year Whisky Gift Set 70cl"));
  EXPECT_FALSE(are_one_product("Harbour 4 Cod Fillets", "Harbour 4 Haddock Fillets"));
  EXPECT_FALSE(are_one_product("Fenna Beans 415g", "Fenna Beans 4 x 415g"));
  EXPECT_FALSE(are_one_product("Fenna Beans 415g", "Fenna Beans"));
}

std::vector<RetailerReply> sugar_shelves() {
  const auto sugar = [](const char* title, const char* price, const char* brand, const char* category) {
    Offer offer = offer_of(title, price);
    offer.brand = brand;
    offer.category = category;
    return offer;
  };
  return {
      {{sugar("Fenna White Sugar 500g", "0.80", "Fenna", "Baking"),
        sugar("Fenna White Sugar 2kg", "2.40", "Fenna", "Baking"),
        sugar("Orla Brown Sugar", "0.70", "Orla", "Baking Aids")}},
      {{sugar("White Sugar 500 g", "0.90", "Fenna", "baking"), sugar("Mira Icing Sugar 1kg", "1.50", "", "Pantry")}}};
}

TEST(Products, AHandleAsksForJustItsProduct) {
  const SearchResult all = result_of({{"q", "sugar"}}, sugar_shelves());
  const auto products = ranking::products_of(all.ranking);
  ASSERT_EQ(products.size(), 4U);
  for (const ranking::Product& product : products) {
    const auto handle = ranking::handle_of(product);
    const SearchResult one = result_of({handle.begin(), handle.end()}, sugar_shelves());
    EXPECT_EQ(one.ranking.product_count, 1U);
    EXPECT_EQ(one.ranking.offers.size(), product.offer_count);
    EXPECT_EQ(one.ranking.offers.at(0)->total, product.lowest->total);
  }
}

TEST(Products, AHandleKeepsItsPintBritish) {
  const std::vector<RetailerReply> shelves = {{{offer_of("Fenna Whole Milk 2 Pints")}}};
  const SearchResult all = result_of({{"q", "milk"}}, shelves);
  const auto handle = ranking::handle_of(ranking::products_of(all.ranking).at(0));
  EXPECT_EQ(result_of({handle.begin(), handle.end()}, shelves).ranking.offers.size(), 1U);
}

TEST(Browsing, SortsByTheKilogramWithUnknownContentsLast) {
  const SearchResult result = result_of({{"q", "sugar"}, {"sort", "measure_price"}}, sugar_shelves());
  EXPECT_THAT(titles_of(result),
              testing::ElementsAre("Fenna White Sugar 2kg", "Mira Icing Sugar 1kg", "Fenna White Sugar 500g",
                                   "White Sugar 500 g", "Orla Brown Sugar"));
  EXPECT_EQ(measure_price(*result.ranking.offers[0], kEuro), dec("1.2"));
}

TEST(Browsing, FiltersByWordBrandCategoryContentsAndTotal) {
  const auto found = [](const char* name, const char* value) {
    return titles_of(result_of({{"q", "sugar"}, {name, value}}, sugar_shelves()));
  };
  EXPECT_THAT(found("exclude", "WHITE, icing sugars, bro"), testing::ElementsAre("Orla Brown Sugar"));
  EXPECT_THAT(found("brands", "orla,mira"), testing::ElementsAre("Orla Brown Sugar", "Mira Icing Sugar 1kg"));
  EXPECT_THAT(found("category", "aids baking"), testing::ElementsAre("Orla Brown Sugar"));
  EXPECT_THAT(found("contents", "1000 g"), testing::ElementsAre("Mira Icing Sugar 1kg"));
  EXPECT_THAT(found("min_total", "1.50"), testing::ElementsAre("Mira Icing Sugar 1kg", "Fenna White Sugar 2kg"));
  EXPECT_THAT(found("max_total", "0.79"), testing::ElementsAre("Orla Brown Sugar"));
}

TEST(Browsing, CountsTheOffersOfEachCategory) {
  const SearchResult result = result_of({{"category", "baking"}}, sugar_shelves());
  EXPECT_THAT(ranking::count_by(result.ranking, &Offer::category),
              testing::ElementsAre(std::pair("Baking", 3), std::pair("Baking Aids", 1)));
}

std::vector<RetailerReply> random_shelves() {
  std::vector<RetailerReply> replies(3);
  for (RetailerReply& reply : replies) {
    Terms& terms = reply.terms;
    terms = {
        .discount_percent = Decimal(between(0, 1) * 7), .prices_are_net = sometimes(), .terms_are_net = sometimes()};
    if (sometimes()) (terms.prices_are_net ? terms.add_tax_percent : terms.included_tax_percent) = cents(0, 2700);
    if (sometimes()) terms.shipping = cents(0, 900);
    for (std::int64_t id = between(0, 6); id > 0; --id) {
      Offer& offer = reply.offers.emplace_back(offer_of(cat("Sugar ", between(1, 4), " kg")));
      offer.id = cat(id);
      offer.price = cents(100, 300);
      offer.currency = sometimes() ? kEuro : kUsDollar;
      if (sometimes()) offer.order_fee = cents(1, 200);
      if (sometimes()) offer.breaks = {{between(2, 200), cents(80, 100)}};
      if (between(0, 3) == 0) offer.availability = Availability::kOutOfStock;
    }
  }
  return replies;
}

SearchResult random_result() {
  Rates rates;
  rates.set(kUsDollar, Decimal(between(80'000, 130'000)).shifted(5), kSearchTime);
  return result_of({{"q", "sugar"},
                    {"currency", "EUR"},
                    {"quantity", cat(between(1, 300))},
                    {"prices", sometimes() ? "net" : "gross"},
                    {"sort", sometimes() ? "total" : "measure_price"}},
                   random_shelves(), rates);
}

TEST(Browsing, EveryTotalIsTheSumOfThePartsShown) {
  EXPECT_TRUE(rc::check([] {
    const std::string text = frontend::result_json(random_result(), {});
    const auto document = json::parse(text);
    for (const json::Value offer : document->root()["offers"]) {
      const auto amount = [&](const char* key) {
        return offer[key].present() ? dec(offer[key]["amount"].text()) : Decimal();
      };
      const Decimal quantity = dec(offer["order_quantity"].text());
      RC_ASSERT(amount("goods") == amount("price") * quantity - amount("discount") + amount("order_fee"));
      RC_ASSERT(amount("subtotal") == amount("goods") + amount("tax") + amount("shipping"));
      const Decimal rate = offer["rate"].present() ? dec(offer["rate"]["value"].text()) : Decimal(1);
      // Where a total lies at exactly half a cent, the last digit of the rate decides.
      const Decimal off = amount("subtotal") * rate - amount("total");
      RC_ASSERT(std::abs(off.approximate()) <= 0.005000001);
    }
  }));
}

TEST(Browsing, PagesJoinIntoTheUnpagedList) {
  EXPECT_TRUE(rc::check([] {
    const SearchResult result = random_result();
    const auto append = [&](std::vector<std::string>& items, const char* list, const frontend::Page& page) {
      const std::string text = frontend::result_json(result, page);
      const auto document = json::parse(text);
      RC_ASSERT(document->root()["offer_count"].text() == cat(result.ranking.offers.size()));
      for (const json::Value item : document->root()[list])
        items.push_back(cat(item["product"].text(), item["retailer"].text(), item["id"].text()));
    };
    const auto limit = static_cast<std::size_t>(between(2, 7));
    for (const char* list : {"offers", "others", "products"}) {
      std::vector<std::string> whole;
      std::vector<std::string> joined;
      append(whole, list, {.limit = 200});
      for (std::size_t offset = 0; offset < 20; offset += limit) append(joined, list, {offset, limit});
      RC_ASSERT(joined == whole);
    }
  }));
}

}  // namespace
}  // namespace pb::search
