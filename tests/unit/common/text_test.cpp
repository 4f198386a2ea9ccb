#include "common/infra/base/text.h"

#include <gtest/gtest.h>

#include "common/domain/offer/gtin.h"
#include "common/domain/offer/vocabulary.h"
#include "common/infra/base/time.h"
#include "common/infra/base/unicode.h"
#include "common/infra/base/word_list.h"
#include "common/infra/http/address.h"
#include "common/infra/http/url.h"
#include "common/infra/json/json.h"
#include "common/infra/json/writer.h"

namespace pb {
namespace {

TEST(Gtin, ChecksDigitsAndConvertsOtherForms) {
  EXPECT_EQ(parse_gtin("4 006381-333931"), "4006381333931");
  EXPECT_EQ(parse_gtin("0-306-40615-2"), "9780306406157");
  EXPECT_EQ(parse_gtin("36000291452"), "036000291452");
  EXPECT_EQ(gtin_key("00036000291452"), gtin_key("036000291452"));
  for (const char* bad : {"4006381333932", "4.00638E+12", "0000000000000", "12345", ""})
    EXPECT_FALSE(parse_gtin(bad)) << bad;
}

TEST(Time, ReadsDatesUnlessDayAndMonthCouldSwap) {
  const auto read = [](const char* text) { return format_utc(parse_time(text).value()); };
  EXPECT_EQ(read("2027-03-01T00:00+0100"), "2027-02-28T23:00:00Z");
  EXPECT_EQ(read("31.12.2027"), "2027-12-31T00:00:00Z");
  EXPECT_EQ(read("12/31/2027"), "2027-12-31T00:00:00Z");
  EXPECT_EQ(format_utc(parse_time("2027-03-01", DayEdge::kEnd).value()), "2027-03-01T23:59:59Z");
  EXPECT_FALSE(parse_time("03/04/2027"));
  EXPECT_FALSE(parse_time("2027-02-30"));
}

TEST(Vocabulary, ReadsAvailabilityAndCondition) {
  for (const char* text : {"Out of Stock", "not in stock", "ausverkauft", "https://schema.org/SoldOut", "false"}) {
    EXPECT_EQ(read_availability(text), Availability::kOutOfStock) << text;
  }
  EXPECT_EQ(read_availability("in_stock"), Availability::kInStock);
  EXPECT_EQ(read_availability("ask us"), Availability::kUnknown);
  EXPECT_EQ(read_condition("like new"), Condition::kUsed);
  EXPECT_EQ(read_condition("water damage"), Condition::kUnknown);
  EXPECT_EQ(read_condition(""), std::nullopt);
}

TEST(Unicode, FoldsAndMeasures) {
  EXPECT_EQ(fold("CRÈME Straße ＡＢ１"), "creme strasse ab1");
  EXPECT_EQ(display_width("耳机 é"), 6U);
}

TEST(Text, TidiesEachKindOfBlankWhereverItStands) {
  for (const std::string blank : {" ", "\t", "\x7f", "\u00a0", "\u0085"}) {
    for (const std::string& text : {blank + "a b", "a " + blank + "b", "a b" + blank, "a" + blank + "b"})
      EXPECT_EQ(tidy(text), "a b");
  }
}

TEST(Phrases, FindsWholeWordsAlikeInAsciiAndOtherText) {
  Phrases phrases;
  for (const char* phrase : {"sold out", "vorbestell*"}) phrases.add(phrase);
  for (const std::string start : {"", "--Mug: ", "Café ("}) {
    EXPECT_TRUE(phrases.found_in(spaced_words(start + "SOLD - out!")));
    EXPECT_TRUE(phrases.found_in(spaced_words(start + "Vorbestellung")));
    EXPECT_FALSE(phrases.found_in(spaced_words(start + "sold outside")));
  }
  EXPECT_EQ(spaced_words("--"), " ");
}

TEST(Json, ReadsNamesAndStringsWithAndWithoutEscapes) {
  const auto document = json::parse(R"({"a" : "x" , "\u0062\"": "1\/2\n", "": "", "c": ["\\", " y "]})");
  const json::Value root = document->root();
  EXPECT_EQ(root["a"].text(), "x");
  EXPECT_EQ(root["b\""].text(), "1/2\n");
  EXPECT_TRUE(root[""].is(json::Type::kString));
  EXPECT_EQ(cat(root.at("/c/0").text(), root.at("/c/1").text()), "\\ y ");
  for (const char* bad : {R"({"a": "b": "c"})", R"({"a": "b" "c"})", R"(["a"x])", R"({"a": "b})", "[\"a\tb\"]"})
    EXPECT_FALSE(json::parse(bad)) << bad;
}

TEST(Json, WritesAnyBytesAsValidText) {
  json::Writer out;
  const auto document = json::parse(out.begin_array().text("a\"\\\n\x01\xff").end_array().take());
  ASSERT_TRUE(document);
  EXPECT_EQ(document->root().at("/0").text(), "a\"\\\n\x01\uFFFD");
}

TEST(Json, KeepsDigitsAndBoundsDepth) {
  EXPECT_EQ(json::parse(R"({"a/b": [19.990]})")->root().at("/a~1b/0").text(), "19.990");
  const auto nested = [](std::size_t depth) { return json::parse(std::string(depth, '[') + std::string(depth, ']')); };
  EXPECT_TRUE(nested(100));
  EXPECT_FALSE(nested(200));
}

TEST(Address, TellsPrivateFromPublic) {
  for (const char* address :
       {"127.0.0.1", "0.0.0.0", "10.1.2.3", "172.31.0.1", "192.168.0.1", "169.254.1.1", "100.64.0.1", "224.0.0.1",
        "::1", "::", "fe80::1", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "nonsense"}) {
    EXPECT_TRUE(http::is_private_address(address)) << address;
  }
  for (const char* address : {"9.9.9.9", "172.32.0.1", "2620:fe::9", "::ffff:9.9.9.9"})
    EXPECT_FALSE(http::is_private_address(address)) << address;
}

TEST(Url, ResolvesOnlyToTheWeb) {
  EXPECT_EQ(http::resolve_url("https://shop.example/a/b", "../c?d"), "https://shop.example/c?d");
  for (const char* link : {"javascript:alert(1)", "file:///x", "ftp://shop.example/"})
    EXPECT_FALSE(http::resolve_url("https://shop.example/", link)) << link;
}

}  // namespace
}  // namespace pb
