#include <gtest/gtest.h>

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "services/worker/index/catalogue.h"
#include "services/worker/page/robots.h"
#include "services/worker/worker_service.h"
#include "tests/unit/support/offers.h"

namespace pb::worker {
namespace {

RetailerReply search(const std::vector<Offer>& offers, const Query& query) {
  Catalogue catalogue(lexicon());
  for (const Offer& offer : offers) catalogue.add(offer);
  catalogue.seal();
  RetailerReply reply;
  catalogue.search(query, reply);
  return reply;
}

bool holds(const RetailerReply& reply, std::string_view title) {
  return std::ranges::find(reply.offers, title, &Offer::title) != reply.offers.end();
}

TEST(Loops, OnlyLiveHttpRetailersAreSpread) {
  config::Config settings;
  const auto add = [&](const std::string& name, auto source) {
    settings.retailers.push_back({.name = name, .source = std::move(source)});
    settings.running.push_back(name);
  };
  add("api", config::JsonSettings{});
  add("erp", config::SqlSettings{});
  add("list", config::FeedSettings{});
  add("pages", config::HtmlSettings{});
  add("rest", config::JsonSettings{});
  add("stock", config::SqlSettings{});
  using Loops = std::map<std::size_t, std::vector<std::string>>;
  EXPECT_EQ(Placement(1).place(settings), (Loops{{0, settings.running}}));
  EXPECT_EQ(Placement(2).place(settings), (Loops{{0, {"api", "erp", "list", "rest", "stock"}}, {1, {"pages"}}}));
  Placement placement(8);
  EXPECT_EQ(placement.place(settings), (Loops{{0, {"api", "erp", "list", "stock"}}, {1, {"pages"}}, {2, {"rest"}}}));

  settings.running = {"rest"};
  add("new", config::JsonSettings{});
  EXPECT_EQ(placement.place(settings), (Loops{{2, {"rest"}}, {3, {"new"}}}));
}

TEST(Catalogue, NoCrowdHidesTheWinner) {
  std::vector<Offer> offers = {offer_of("Lark Q5 Headphones", "200")};
  for (int i = 0; i < 2000; ++i) {
    offers.push_back(offer_of(cat("Case for Lark Q5, design ", i), "9"));
    offers.push_back(offer_of(cat("Lark Q5 Headphones, used, lot ", i), "90"));
    offers.push_back(offer_of(cat("Lark Q5 Headphones, edition ", i), "300"));
    offers.emplace_back(offer_of(cat("Lark Q5 Headphones, batch ", i), "150")).availability = Availability::kOutOfStock;
  }
  const RetailerReply reply = search(offers, {"lark q5"});
  EXPECT_TRUE(holds(reply, "Lark Q5 Headphones"));
  EXPECT_TRUE(reply.truncated);
  EXPECT_EQ(reply.offers.size(), kOffersPerReplyMax);
}

TEST(Catalogue, FindsWhatTheMatcherWouldAccept) {
  const std::vector<Offer> offers = {offer_of("Lark QT-900 Turntable"), offer_of("Dune SSD 1000GB"),
                                     offer_of("Lark Sound Bar"), offer_of("不锈钢保温杯"), offer_of("Grey Batteries")};
  const std::vector<std::string> queries = {"qt900", "ssd 1 tb", "soundbar", "保温杯", "gray battery"};
  for (std::size_t i = 0; i < queries.size(); ++i) {
    const RetailerReply reply = search(offers, {queries[i]});
    EXPECT_TRUE(holds(reply, offers[i].title)) << queries[i];
    EXPECT_FALSE(reply.truncated);
  }
}

TEST(Catalogue, MarksABarcodeGivenToDifferentProducts) {
  std::vector<Offer> offers = {offer_of("Lark Q5 Headphones"), offer_of("Garden Hose 20 m")};
  for (Offer& offer : offers) offer.gtin = "036000291452";
  EXPECT_TRUE(search(offers, {.gtin = "036000291452"}).offers.at(0).identifier_ambiguous);
  offers[1].title = offers[0].title;
  EXPECT_FALSE(search(offers, {.gtin = "036000291452"}).offers.at(0).identifier_ambiguous);
}

TEST(Robots, TheLongestRuleOfOurOwnGroupWins) {
  const Robots robots(
      "User-agent: *\nDisallow: /\n\nUser-agent: other\nUser-agent: PRICEBUSTER\nDisallow: /search # costly\n"
      "Sitemap: /map\nAllow: /search/open\nDisallow: /*.pdf$\nDisallow: /tie\nAllow: /tie\nDisallow: /%7Eé\n",
      "PriceBuster");
  for (const char* path : {"/", "/search/open?q=1", "/a.pdf?x", "/tie", "/Search"})
    EXPECT_TRUE(robots.allows(path)) << path;
  for (const char* path : {"/search?q=1", "/a/b.pdf", "/~%C3%A9"}) EXPECT_FALSE(robots.allows(path)) << path;
}

TEST(Robots, AnEmptyRuleForbidsNothing) {
  EXPECT_TRUE(Robots("User-agent: *\nDisallow:\n", "PriceBuster").allows("/search"));
}

}  // namespace
}  // namespace pb::worker
