#include <gtest/gtest.h>

#include <map>
#include <random>

#include "tests/unit/basket/support.h"

namespace pb::basket {
namespace {

struct SmallBasket {
  std::vector<ListLine> lines;
  std::vector<RetailerReply> shops;
  std::optional<std::size_t> max_retailers;
};

class SmallBasketMaker {
 public:
  explicit SmallBasketMaker(unsigned seed) : random_(seed) {}

  SmallBasket make() {
    SmallBasket basket{.lines = {line_for("QX100", from(1, 6)), line_for("QY200", from(1, 4))}};
    if (one_in(3)) basket.lines.push_back(line_for("QX100", from(1, 2)));
    if (one_in(4)) basket.max_retailers = from(1, 2);
    for (int shop = 0; shop < 3; ++shop) {
      RetailerReply& reply = basket.shops.emplace_back(RetailerReply{.terms = terms()});
      if (!one_in(4)) reply.offers.push_back(offer("QX100", basket.lines.size() == 3 ? 4 : 6));
      if (!one_in(4)) reply.offers.push_back(offer("QY200", 5));
    }
    return basket;
  }

 private:
  std::int64_t from(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(random_() % static_cast<unsigned>(high - low + 1));
  }
  bool one_in(std::int64_t count) { return from(1, count) == 1; }
  // Whole tenths, so that a tax or discount of 10% leaves nothing to round.
  Decimal tenths(std::int64_t low, std::int64_t high) { return Decimal(from(low, high)).shifted(1); }

  Terms terms() {
    Terms terms{.shipping = tenths(0, 70)};
    if (one_in(2)) terms.free_shipping_from = tenths(80, 300);
    if (one_in(3)) terms.min_order_value = tenths(50, 200);
    if (one_in(4)) {
      terms.add_tax_percent = Decimal(10);
    } else if (one_in(4)) {
      terms.discount_percent = Decimal(10);
    }
    return terms;
  }

  Offer offer(const std::string& mpn, std::int64_t stock_max) {
    Offer made = part(mpn, "1");
    made.pack_size = one_in(4) ? from(2, 3) : 1;
    made.price = tenths(25, 45) * Decimal(*made.pack_size);
    made.stock = from(1, stock_max);
    if (one_in(5)) made.order_multiple = 2;
    if (one_in(5)) made.min_order = from(2, 3);
    if (one_in(3)) made.breaks = {{from(2, 4), *made.price - tenths(3, 12)}};
    if (one_in(6)) made.order_fee = tenths(5, 20);
    if (one_in(5)) made.seller = "another";
    if (one_in(4)) {
      made.shipping = {{.cost = Money{tenths(10, 90), kEuro}}};
      if (one_in(2)) made.shipping.front().free_from = tenths(60, 200);
    }
    return made;
  }

  std::mt19937 random_;
};

// Tries every quantity of every offer for every line. It shares only the exact costing code with the planner.
class BruteForce {
 public:
  explicit BruteForce(const SmallBasket& basket) : basket_(basket), units_(basket.lines.size()) {
    for (const RetailerReply& shop : basket.shops) quantities_.emplace_back(shop.offers.size());
    try_shop(0, 0, {});
  }

  // How many lines are left out, and the total.
  std::pair<std::size_t, Decimal> best{SIZE_MAX, Decimal()};

 private:
  void try_shop(std::size_t shop, std::size_t used, const Decimal& total) {
    if (used > basket_.max_retailers.value_or(used)) return;
    if (shop < basket_.shops.size()) return try_offer(shop, 0, 0, used, total);
    std::size_t left_out = 0;
    for (std::size_t line = 0; line < units_.size(); ++line) {
      if (units_[line] > 0 && units_[line] < basket_.lines[line].quantity) return;
      left_out += units_[line] == 0 ? 1U : 0U;
    }
    best = std::min(best, {left_out, total});
  }

  void try_offer(std::size_t shop, std::size_t index, std::size_t line, std::size_t used, const Decimal& total) {
    const std::vector<Offer>& offers = basket_.shops[shop].offers;
    if (index == offers.size()) {
      const auto& cost = order_cost(shop);
      if (cost) try_shop(shop + 1, used + (cost->is_zero() ? 0 : 1), total + *cost);
      return;
    }
    const Offer& offer = offers[index];
    std::int64_t& quantity = quantities_[shop][index];
    if (line == units_.size()) {
      if (quantity == 0 || (quantity >= offer.min_order && quantity % offer.order_multiple == 0))
        try_offer(shop, index + 1, 0, used, total);
      return;
    }
    const std::int64_t most = basket_.lines[line].wanted.mpn == offer.mpn ? *offer.stock - quantity : 0;
    for (std::int64_t more = 0; more <= most; ++more) {
      quantity += more;
      units_[line] += more * *offer.pack_size;
      try_offer(shop, index, line + 1, used, total);
      quantity -= more;
      units_[line] -= more * *offer.pack_size;
    }
  }

  // Nothing if the order is below the minimum.
  const std::optional<Decimal>& order_cost(std::size_t shop) {
    const auto [known, is_new] = costs_.try_emplace({shop, quantities_[shop]}, Decimal());
    if (!is_new) return known->second;
    const RetailerReply& reply = basket_.shops[shop];
    const Rates rates;
    const ranking::CostBasis basis{.rates = &rates};
    std::vector<ranking::Line> lines;
    for (std::size_t index = 0; index < reply.offers.size(); ++index) {
      if (const std::int64_t quantity = quantities_[shop][index]; quantity > 0)
        lines.push_back(ranking::cost_line(reply.offers[index], reply.terms, quantity, basis));
    }
    if (lines.empty()) return known->second;
    const ranking::Order order = ranking::cost_order(lines, reply.terms, basis).value();
    return known->second = order.meets_minimum ? std::optional(order.subtotal()) : std::nullopt;
  }

  const SmallBasket& basket_;
  std::vector<std::int64_t> units_;
  std::vector<std::vector<std::int64_t>> quantities_;
  std::map<std::pair<std::size_t, std::vector<std::int64_t>>, std::optional<Decimal>> costs_;
};

TEST(Basket, SmallRandomListsCostWhatBruteForceFinds) {
  for (unsigned seed = 0; seed < 400; ++seed) {
    const SmallBasket basket = SmallBasketMaker(seed).make();
    const PlannedList list(basket.lines, basket.shops, {.max_retailers = basket.max_retailers});
    ASSERT_EQ(std::pair(list.planned.best.score().uncovered, list.total()), BruteForce(basket).best) << "seed " << seed;
    ASSERT_TRUE(list.planned.proven) << "seed " << seed;
  }
}

}  // namespace
}  // namespace pb::basket
