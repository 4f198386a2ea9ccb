// The rules by which a shop or database is asked. No test here opens a connection.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/config/setting.h"
#include "common/infra/http/url.h"
#include "common/infra/sql/postgres_connect.h"
#include "services/worker/fetch/query_forms.h"
#include "services/worker/fetch/shop_client.h"
#include "services/worker/sources/file_watch.h"

namespace pb::worker {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

config::Retailer json_retailer(std::string_view settings) {
  const config::Node file = config::parse_toml(cat("[shop]\nkind = 'json'\n", settings), "test.toml");
  return config::read_retailer(*file.find("shop"), {.runs = true}, {});
}

bool is_kept_private(std::string_view settings, const http::Fetch& fetch) {
  EventLoop loop;
  http::Client client(loop);
  const config::Retailer retailer = json_retailer(settings);
  return ShopClient(client, retailer).would_expose_credential(fetch);
}

TEST(PlainText, ACredentialStaysInThePrivateNetwork) {
  const std::string url = "http://shop.example/find";
  const std::string with_header = cat("url = '", url, "'\nheaders = { X-Token = 'abc123' }\n");
  const http::Fetch fetch{.url = url, .headers = {{"X-Token", "abc123"}}};
  EXPECT_TRUE(is_kept_private(with_header, fetch));
  EXPECT_FALSE(is_kept_private(with_header + "allow_plain_text = true", fetch));
  EXPECT_FALSE(is_kept_private(with_header, {.url = "HTTPS://shop.example/find", .headers = fetch.headers}));
  // As after a redirect to another site, which gets no headers.
  EXPECT_FALSE(is_kept_private(with_header, {.url = url}));

  for (const std::string address : {"http://me:p%40ss@shop.example/", "http://shop.example/?apiKey=abc"})
    EXPECT_TRUE(is_kept_private(cat("url = '", address, "'"), {.url = address})) << address;
  EXPECT_FALSE(is_kept_private(cat("url = '", url, "?key={query}&keyword=x'"), {.url = url + "?key=mug&keyword=x"}));

  const std::string with_oauth =
      cat("url = '", url, "'\noauth = { token_url = '/token', client_id = 'me', client_secret = 'abc123' }");
  EXPECT_TRUE(is_kept_private(with_oauth, {.url = url, .basic_auth = "me:abc123"}));
  EXPECT_TRUE(is_kept_private(with_oauth, {.url = url, .body = "client_secret=abc123"}));
  EXPECT_TRUE(is_kept_private(with_oauth, {.url = url, .headers = {{"Authorization", "Bearer xyz"}}}));
}

TEST(PlainText, OnlyAPublicAddressIsRefused) {
  const http::Reach reach{.private_only = true};
  for (const char* address : {"203.0.113.7", "2001:db8::7", "::ffff:203.0.113.7"})
    EXPECT_THAT(std::string(reach.objection_to(address)), HasSubstr("allow_plain_text")) << address;
  for (const char* address : {"127.0.0.1", "10.1.2.3", "fd00::7"})
    EXPECT_EQ(reach.objection_to(address), "") << address;
  EXPECT_EQ(http::Reach().objection_to("203.0.113.7"), "");
}

TEST(PlainText, APublicDatabaseMustProveWhoItIs) {
  for (const char* mode : {"disable", "prefer", "require"}) {
    sql::PostgresOptions options = {{"sslmode", mode}, {"sslrootcert", "own.pem"}};
    EXPECT_FALSE(sql::demand_tls_if_public("192.168.0.9", options));
    EXPECT_EQ(options["sslmode"], mode);
    EXPECT_TRUE(sql::demand_tls_if_public("203.0.113.7", options));
    EXPECT_EQ(options, (sql::PostgresOptions{{"sslmode", "verify-full"}, {"sslrootcert", "own.pem"}}));
  }
  sql::PostgresOptions verified = {{"sslmode", "verify-ca"}};
  EXPECT_FALSE(sql::demand_tls_if_public("203.0.113.7", verified));
}

TEST(Redactor, HidesASecretThatWasCutOffOrEncoded) {
  const Redactor redactor({.credentials = {"s3cr3t/k+y 4711"}});
  EXPECT_EQ(redactor.message(R"(the price "xx s3cr3…" is odd)"), R"(the price "xx ***…" is odd)");
  EXPECT_EQ(redactor.message("a s3cr3t%2fk%2by%204711 b s3cr3t%2Fk%2By+4711 c"), "a *** b *** c");
  EXPECT_EQ(redactor.message("Basic czNjcjN0L2sreSA0NzEx!"), "Basic ***!");
  EXPECT_EQ(redactor.message("s3cr and s3cr3t are other words"), "s3cr and s3cr3t are other words");
}

TEST(Redactor, LeavesOffersThatShareAWordWithAShortPassword) {
  Offer offer{.title = "Shop Vacuum, shop grade", .url = "https://me:shop@shop.example/shop/1?pw=shop&v=2#top"};
  Redactor({.credentials = {"shop"}}).clean(offer);
  EXPECT_EQ(offer.title, "Shop Vacuum, shop grade");
  EXPECT_EQ(offer.url, "https://shop.example/shop/1?v=2#top");
}

std::vector<std::string> texts_asked(const Query& query, const config::QueryStyle& style = {}) {
  std::vector<std::string> texts;
  for (const Query& form : forms_of(query, style).forms) texts.push_back(form.text());
  return texts;
}

TEST(QueryForms, ABarcodeIsTriedInEachUsualLength) {
  EXPECT_THAT(texts_asked({.q = "tin mug"}), IsEmpty());
  EXPECT_THAT(texts_asked({.q = "5 901234 123457"}), ElementsAre("5901234123457"));
  EXPECT_THAT(texts_asked({.gtin = "05901234123457"}), ElementsAre("5901234123457", "05901234123457"));
  EXPECT_THAT(texts_asked({.gtin = "0036000291452"}), ElementsAre("0036000291452", "036000291452"));
  EXPECT_THAT(texts_asked({.gtin = "0036000291452"}, {.shortest_gtin = true}), ElementsAre("036000291452"));
  EXPECT_THAT(texts_asked({.gtin = "0000096385074"}, {.shortest_gtin = true}), ElementsAre("96385074"));
  EXPECT_THAT(texts_asked({.q = "0-306-40615-2"}), ElementsAre("0-306-40615-2", "9780306406157"));
}

TEST(QueryForms, ASubstringSearchGetsTheMostTellingWordsFirst) {
  const config::QueryStyle style{.is_substring = true};
  EXPECT_THAT(texts_asked({.q = "headphones WH-1000XM5 black"}, style),
              ElementsAre("1000XM5", "headphones", "headphones WH-1000XM5 black"));
  EXPECT_THAT(texts_asked({.q = "1000ml Öl Kürbis"}, style), ElementsAre("Kürbis", "Öl", "1000ml Öl Kürbis"));
}

TEST(RetryAfter, ADateCountsFromTheShopsOwnClock) {
  EXPECT_EQ(http::parse_retry_after_seconds("Thu, 02 Jan 2020 09:32:00 GMT", "Thu, 02 Jan 2020 09:30:00 GMT"), 120);
  EXPECT_EQ(http::parse_retry_after_seconds("Thu, 02 Jan 2020 09:32:00 GMT"), std::nullopt);
}

TEST(ReplyMemory, RefusesMoreThanIsFreeAndTakesBackWhatEnds) {
  const http::ReplyMemory memory(100);
  http::ReplyMemory::Share waiting(memory);
  {
    http::ReplyMemory::Share first(memory);
    EXPECT_TRUE(first.grow_to(70));
    EXPECT_TRUE(waiting.grow_to(30));
    EXPECT_FALSE(waiting.grow_to(31));
  }
  EXPECT_TRUE(waiting.grow_to(100));
}

TEST(FileWatch, WaitsForAFileThatIsBeingWrittenButNotForOneThatIsReplaced) {
  FileWatch watch;
  std::int64_t size = 0;
  for (const char* version : {"a", "b", "c", "d"}) EXPECT_FALSE(watch.is_due({version, 1, size += 100}));
  EXPECT_TRUE(watch.is_due({"d", 1, size}));
  watch.note_read({"d"});
  EXPECT_FALSE(watch.is_due({"d", 1, size}));
  EXPECT_FALSE(watch.is_due({"e", 2, size}));
  EXPECT_TRUE(watch.is_due({"f", 3, size}));
}

}  // namespace
}  // namespace pb::worker
