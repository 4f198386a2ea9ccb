#include <gtest/gtest.h>

#include <cmath>

#include "common/domain/ranking/cheapest_order.h"
#include "tests/unit/support/generators.h"
#include "tests/unit/support/offers.h"

namespace pb::ranking {
namespace {

// One euro buys 1.25 dollars.
const Rates& dollar_rates() {
  static const Rates rates = [] {
    Rates made;
    made.set(kUsDollar, dec("1.25"), std::nullopt);
    return made;
  }();
  return rates;
}

struct PlainOrder {
  Decimal gross_total;
  bool meets_minimum = false;
};

// The rules of docs/ranking.md, applied to one quantity in a gross comparison.
PlainOrder plain_order(const Offer& offer, const Terms& terms, std::int64_t quantity) {
  const auto term = [&](const Decimal& amount) { return terms.currency ? (amount * dec("0.8")).rounded(2) : amount; };
  const auto taxed = [&](const Decimal& amount) {
    return (amount * (Decimal(100) + terms.add_tax_percent.value_or(terms.included_tax_percent.value_or(Decimal()))))
        .shifted(2);
  };
  const auto gross_term = [&](const Decimal& amount) {
    return terms.terms_are_net ? taxed(term(amount)) : term(amount);
  };
  const Decimal listed =
      (offer.price_at(quantity, {}) * Decimal(quantity) * (Decimal(100) - terms.discount_percent)).shifted(2) +
      offer.order_fee;
  const Decimal goods = terms.add_tax_percent ? taxed(listed) : listed;
  const bool ships_free = terms.free_shipping_from && goods >= gross_term(*terms.free_shipping_from);
  return {ships_free ? goods : goods + gross_term(terms.shipping.value()),
          goods >= gross_term(terms.min_order_value.value_or(Decimal()))};
}

Offer random_offer() {
  Offer offer = offer_of("Diode");
  offer.price = cents(20, 500);
  for (std::int64_t from = between(2, 30); from < 100 && sometimes(); from += between(1, 50))
    offer.breaks.push_back({from, cents(20, 500)});
  offer.min_order = sometimes() ? between(1, 30) : 1;
  offer.order_multiple = sometimes() ? between(1, 12) : 1;
  if (sometimes()) offer.stock = between(1, 150);
  if (sometimes()) offer.max_order = between(20, 150);
  if (sometimes()) offer.order_fee = cents(1, 700);
  return offer;
}

Terms random_terms() {
  Terms terms{.discount_percent = Decimal(between(0, 20)), .shipping = cents(0, 2000), .terms_are_net = sometimes()};
  if (sometimes()) terms.currency = kUsDollar;
  (sometimes() ? terms.add_tax_percent : terms.included_tax_percent) = Decimal(between(0, 25));
  if (sometimes()) terms.free_shipping_from = cents(100, 9000);
  if (sometimes()) terms.min_order_value = cents(100, 9000);
  return terms;
}

std::optional<Decimal> lowest_by_brute_force(const Offer& offer, const Terms& terms, std::int64_t needed) {
  std::optional<Decimal> first;
  std::optional<Decimal> lowest;
  const std::int64_t most = std::min(offer.stock.value_or(800), offer.max_order.value_or(800));
  for (std::int64_t quantity = std::max(needed, offer.min_order); quantity <= most; ++quantity) {
    if (quantity % offer.order_multiple != 0) continue;
    const PlainOrder order = plain_order(offer, terms, quantity);
    if (!first) first = order.gross_total;
    if (order.meets_minimum && order.gross_total <= lowest.value_or(*first)) lowest = order.gross_total;
  }
  return lowest;
}

// Each run has a new seed, which a failure prints.
TEST(Costing, FindsWhatBruteForceFinds) {
  EXPECT_TRUE(rc::check([] {
    for (int round = 0; round < 5; ++round) {
      const Offer offer = random_offer();
      const Terms terms = random_terms();
      const std::int64_t needed = between(1, 80);
      const auto lowest = lowest_by_brute_force(offer, terms, needed);
      const auto cost = cheapest_order(offer, terms, needed, 1, {.rates = &dollar_rates()});
      RC_ASSERT(cost.has_value() == lowest.has_value());
      if (!cost || !lowest) continue;
      RC_ASSERT(cost->order.subtotal() == *lowest);
      RC_ASSERT(plain_order(offer, terms, cost->line.quantity).gross_total == *lowest);
    }
  }));
}

TEST(Costing, ANetOrderIsTheGrossOneWithoutItsTax) {
  EXPECT_TRUE(rc::check([] {
    const Offer offer = random_offer();
    const Terms terms = random_terms();
    const std::int64_t quantity = between(1, 1'000'000);
    const auto order_in = [&](bool net) {
      const CostBasis basis{.net = net, .rates = &dollar_rates()};
      const Line line = cost_line(offer, terms, quantity, basis);
      return cost_order({&line, 1}, terms, basis).value();
    };
    const Order gross = order_in(false);
    const Order net = order_in(true);
    RC_ASSERT(!net.tax);
    RC_ASSERT(net.meets_minimum == gross.meets_minimum);
    RC_ASSERT(std::abs((TaxRule(offer, terms).with_tax(net.subtotal()) - gross.subtotal()).approximate()) < 1e-4);
  }));
}

TEST(Costing, AnOrderShipsOnceForEachSellerAndReachesThresholdsAsAWhole) {
  const auto offer = [](const char* seller, const char* shipping) {
    Offer made = offer_of("Mug", "10");
    made.seller = seller;
    made.shipping = {{.cost = Money{dec(shipping), kEuro}}};
    return made;
  };
  const std::array offers = {offer("x", "3"), offer("x", "5"), offer("y", "2")};
  const CostBasis basis{.rates = &dollar_rates()};
  const auto order_under = [&](const Terms& terms) {
    std::vector<Line> lines;
    lines.reserve(offers.size());
    for (const Offer& each : offers) lines.push_back(cost_line(each, terms, 1, basis));
    return cost_order(lines, terms, basis).value();
  };
  EXPECT_EQ(order_under({}).subtotal(), dec("37"));
  EXPECT_EQ(order_under({.free_shipping_from = dec("30")}).subtotal(), dec("30"));
  EXPECT_TRUE(order_under({.min_order_value = dec("30")}).meets_minimum);
  EXPECT_FALSE(order_under({.min_order_value = dec("30.01")}).meets_minimum);
}

TEST(Costing, AMinimumDoesNotSendAnOrderUpToFreeShipping) {
  const Terms terms{.shipping = dec("5"), .free_shipping_from = dec("100"), .min_order_value = dec("20")};
  EXPECT_EQ(cheapest_order(offer_of("Binder", "4"), terms, 1, 1, {}).error(), Reason::kBelowMinimumOrder);
}

TEST(Costing, SaysWhyItBuysMore) {
  const auto why = [](const Offer& offer, const Terms& terms, std::int64_t pieces, std::int64_t pack_size = 1) {
    return cheapest_order(offer, terms, pieces, pack_size, {}).value().extra_for;
  };
  Offer offer = offer_of("Diode", "1");
  EXPECT_EQ(why(offer, {}, 95), std::nullopt);
  EXPECT_EQ(why(offer, {}, 95, 10), ExtraFor::kPack);
  EXPECT_EQ(why(offer, {.shipping = dec("9"), .free_shipping_from = dec("100")}, 95), ExtraFor::kFreeShipping);
  offer.breaks = {{100, dec("0.9")}};
  EXPECT_EQ(why(offer, {}, 95), ExtraFor::kBreak);
  offer.min_order = 10;
  EXPECT_EQ(why(offer, {}, 2), ExtraFor::kMinimumOrder);
}

}  // namespace
}  // namespace pb::ranking
