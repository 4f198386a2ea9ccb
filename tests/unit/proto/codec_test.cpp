#include "proto/codec.h"

#include <gmock/gmock.h>

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "proto/home.h"
#include "tests/unit/support/offers.h"

namespace pb::wire {
namespace {

TEST(Codec, EveryMessageSurvivesTheWire) {
  const Query query{"mug \"é\"", "036000291452", "M-1", "Pike"};
  const Usage usage = {{"run", 3, 2, {{5s, 1}, {1s, 1}}, 2s, 1h}};
  const std::vector<Message> messages = {Subscribe{true},
                                         Welcome{"b", {{"a", usage}}},
                                         Cancel{"s", "a"},
                                         Goodbye{},
                                         Request{"s", "a", query, 300ms, 5s},
                                         Reply{"s", "a", outcome_of({offer_of("Mug")})},
                                         Directory{"i", {{"a", 2, 3, RetailerState::kPaused, "HTTP 500", kEuro}}},
                                         Hello{{{"a",
                                                 4,
                                                 "d",
                                                 {1s, {{2, 1s}}, 9s, false, 0},
                                                 false,
                                                 true,
                                                 "gone",
                                                 kEuro,
                                                 true,
                                                 QuotaHome::kElsewhere,
                                                 usage}},
                                               1h},
                                         Job{7, "a", "s", query, true, usage, 300ms},
                                         JobResult{7, "a", {Status::kRateLimited, "slow down", 9s}},
                                         PermitRequest{8, "a", 1s},
                                         Permit{8, true, "a", usage}};
  ASSERT_EQ(messages.size(), std::variant_size_v<Message>);
  for (const Message& message : messages) {
    const Frames frames = encode(message);
    const auto decoded = decode(frames.header, frames.body);
    ASSERT_TRUE(decoded) << frames.header;
    EXPECT_EQ(decoded->index(), message.index());
    EXPECT_EQ(encode(*decoded).header, frames.header);
  }
}

TEST(Codec, RefusesMalformedHeadersAndIgnoresNewFields) {
  for (const char* header :
       {"", "[]", R"({"v":2,"type":"watch"})", R"({"v":1,"type":"dance"})",
        R"({"v":1,"type":"result","job":1,"retailer":"a","status":"ok"})",
        R"({"v":1,"type":"request","search_id":"s","retailer":"a b","query":{"q":"x"},"budget_ms":1})",
        R"({"v":1,"type":"request","search_id":"s","retailer":"a","query":{"q":"x"},"budget_ms":-1})"}) {
    EXPECT_FALSE(decode(header, nullptr)) << header;
  }
  EXPECT_TRUE(decode(R"({"v":1,"type":"watch","later":[1]})", nullptr));
}

TEST(ReplyCodec, KeepsEveryField) {
  const UtcTime time = parse_time("2027-01-05T10:00:00Z").value();
  const Offer offer{"1",
                    "Mug",
                    "Pike",
                    "036000291452",
                    "M-1",
                    "https://a.example/1",
                    "https://a.example/1.png",
                    "Pike Ltd",
                    kEuro,
                    dec("4.125"),
                    Sale{dec("3"), time, time},
                    {{10, dec("2")}},
                    dec("7"),
                    {{"DE", Money{dec("1"), kUsDollar}}, {"AT"}},
                    Availability::kInStock,
                    5,
                    Condition::kUsed,
                    2,
                    3,
                    4,
                    true,
                    true,
                    true,
                    true,
                    true,
                    time};
  const RetailerReply reply{
      {offer}, {kEuro, dec("5"), dec("19"), dec("4"), dec("50"), dec("25"), {"DE"}}, time, true, true, true, true, true,
      time};
  EXPECT_EQ(*decode_reply(encode_reply(reply), {}), reply);
}

TEST(ReplyCodec, BoundsTheOffersOfAReply) {
  const auto reply = decode_reply(encode_reply({std::vector(kOffersPerReplyMax + 1, offer_of("Mug"))}), {});
  EXPECT_EQ(reply->offers.size(), kOffersPerReplyMax);
  EXPECT_TRUE(reply->truncated);
  const std::vector<std::string> too_many(kOffersPerReplyMax + 1, R"({"title":"Mug","currency":"EUR","price":"1"})");
  EXPECT_FALSE(decode_reply(cat(R"({"offers":[)", join(too_many, ","), "]}"), {}));
}

TEST(ReplyCodec, DistrustsPricesAndLinks) {
  const auto with = [](const char* members) {
    return decode_reply(cat(R"({"offers":[{"title":"Mug","currency":"EUR",)", members, "}]}"), {});
  };
  for (const char* price : {R"("price":"0")", R"("price":"-1")", R"("price":"1e30")", R"("price":null)"})
    EXPECT_FALSE(with(price)) << price;
  EXPECT_EQ(with(R"("price":"1","url":"javascript:1")")->offers.at(0).url, "");
}

TEST(Home, LosingABrokerMovesOnlyItsRetailersAndTheirOrderMovesNone) {
  std::array<int, 3> shares{};
  using Names = std::array<std::optional<std::string_view>, 3>;
  for (int i = 0; i < 300; ++i) {
    const auto home_among = [&](const Names& names) {
      return home_broker(cat("shop", i), names.size(), [&](std::size_t index) { return names.at(index); }).value();
    };
    const std::size_t home = home_among({"a", "b", "c"});
    EXPECT_EQ(home_among({"a", std::nullopt, "c"}) == home, home != 1);
    EXPECT_EQ(home_among({"c", "b", "a"}), 2 - home);
    ++shares.at(home);
  }
  EXPECT_THAT(shares, testing::Each(testing::Gt(70)));
}

}  // namespace
}  // namespace pb::wire
