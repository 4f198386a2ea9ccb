#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <random>

#include "common/domain/ranking/rank.h"
#include "common/infra/base/text.h"
#include "tests/unit/support/offers.h"

namespace pb::ranking {
namespace {

std::int64_t between(std::int64_t low, std::int64_t high) {
  return *rc::gen::resize(100, rc::gen::inRange(low, high + 1));
}
Decimal cents(std::int64_t low, std::int64_t high) { return Decimal(between(low, high)).shifted(2); }
bool sometimes() { return between(0, 1) == 1; }

// The rules of docs/ranking.md, applied to one quantity.
std::optional<Decimal> plain_total(const Offer& offer, const Terms& terms, std::int64_t quantity) {
  if (quantity < offer.min_order || quantity % offer.order_multiple != 0 || quantity > offer.stock.value_or(quantity))
    return std::nullopt;
  const Decimal goods =
      (offer.price_at(quantity, {}) * Decimal(quantity) * (Decimal(100) - terms.discount_percent)).shifted(2);
  const Decimal taxed = goods + (goods * terms.add_tax_percent.value_or(Decimal())).shifted(2);

  const bool ships_free = terms.free_shipping_from && taxed >= *terms.free_shipping_from;
  return ships_free ? taxed : taxed + terms.shipping.value();
}

TEST(Costing, FindsWhatBruteForceFinds) {
  const auto property = [] {
    Offer offer = offer_of("Diode");
    offer.price = cents(20, 500);
    for (std::int64_t from = between(2, 30); from < 100 && sometimes(); from += between(1, 50))
      offer.breaks.push_back({from, cents(20, 500)});
    offer.min_order = sometimes() ? between(1, 30) : 1;
    offer.order_multiple = sometimes() ? between(1, 12) : 1;
    if (sometimes()) offer.stock = between(1, 150);
    Terms terms{.discount_percent = Decimal(between(0, 20)), .shipping = cents(0, 2000)};
    if (sometimes()) terms.add_tax_percent = Decimal(between(0, 25));
    if (sometimes()) terms.free_shipping_from = cents(100, 9000);
    const std::int64_t needed = between(1, 80);

    std::optional<Decimal> lowest;
    for (std::int64_t quantity = needed; quantity < 1000; ++quantity) {
      const auto total = plain_total(offer, terms, quantity);
      if (total && (!lowest || *total < *lowest)) lowest = total;
    }
    const auto cost = cheapest_order(offer, terms, needed, {}, {});
    RC_ASSERT(static_cast<bool>(cost) == lowest.has_value());
    if (!cost) return;
    RC_ASSERT(cost->sum() == *lowest);
    RC_ASSERT(plain_total(offer, terms, cost->order_quantity).value() == *lowest);
  };
  for (int round = 0; round < 5; ++round) EXPECT_TRUE(rc::check(property));
}

using Replies = std::vector<std::pair<std::string, RetailerReply>>;

std::vector<std::string> ranked(const Replies& replies) {
  const matching::Matcher matcher(lexicon(), {"lark"});
  std::vector<std::vector<Appraisal>> appraisals;
  for (const auto& [name, reply] : replies) appraisals.push_back(appraise(name, reply, matcher, {}, {}));
  const Ranking ranking = rank(appraisals, {}, {}, matcher);
  std::vector<std::string> lines;
  for (const auto* list : {&ranking.offers, &ranking.others}) {
    for (const Entry& entry : *list) {
      lines.push_back(cat(entry.appraisal->retailer, '/', entry.appraisal->offer.id, " p", entry.product, ' ',
                          entry.reason ? kReasonNames[*entry.reason] : "ok"));
    }
  }
  return lines;
}

TEST(Ranking, DoesNotDependOnTheOrderOfReplies) {
  EXPECT_TRUE(rc::check([] {
    Replies replies;
    for (const char* name : {"a", "b", "c", "d", "e"}) {
      RetailerReply& reply = replies.emplace_back(name, RetailerReply{}).second;
      for (std::int64_t id = between(0, 7); id > 0; --id) {
        Offer offer = offer_of(*rc::gen::element<std::string>("Lark Q5", "Lark Q5 Headphones", "Lark Q6",
                                                              "Case for Lark Q5", "Lark Q5 used"),
                               *rc::gen::element<std::string>("0.5", "40", "40", "41", "90"));
        offer.id = cat(id);
        offer.availability =
            *rc::gen::element(Availability::kInStock, Availability::kUnknown, Availability::kOutOfStock);
        reply.offers.push_back(offer);
      }
    }
    const auto before = ranked(replies);
    std::mt19937 random(static_cast<unsigned>(between(0, 9999)));
    std::ranges::shuffle(replies, random);
    for (auto& [name, reply] : replies) std::ranges::shuffle(reply.offers, random);
    RC_ASSERT(ranked(replies) == before);
  }));
}

TEST(Ranking, GroupsOneProductAcrossRetailers) {
  const Replies replies = {{"a", {{offer_of("Lark Q5 Headphones", "40"), offer_of("Lark Q6 Headphones", "60")}}},
                           {"b", {{offer_of("LARK Q5 headphones", "41")}}}};
  EXPECT_EQ(ranked(replies), (std::vector<std::string>{"a/Lark Q5 Headphones p1 ok", "b/LARK Q5 headphones p1 ok",
                                                       "a/Lark Q6 Headphones p2 ok"}));
}

}  // namespace
}  // namespace pb::ranking
