#include "common/domain/basket/orders.h"

#include <map>
#include <stdexcept>

#include "common/domain/ranking/shipping.h"

namespace pb::basket {
namespace {

using ranking::ExtraFor;

// A buy, and how many of its sales units the line could not do without.
struct Taken {
  Buy buy;
  std::int64_t needed = 0;
  // Its last sales unit holds more than the line still lacked.
  bool overshoots = false;
};

// By offer.
using TakenByOffer = std::map<std::size_t, std::vector<Taken>>;

// The sizes are the market's, as the model's are capped at what the line needs.
std::int64_t market_units(const Problem& problem, const Buy& buy) {
  const std::string identity = identity_of(*problem.entries[buy.offer]);
  const Offer& offer = *problem.entries[buy.offer]->offer;
  for (const Choice& choice : problem.market->lines[buy.line].choices) {
    if (choice.entry.offer->id == offer.id && identity_of(choice.entry) == identity) return choice.units;
  }
  return 0;
}

// Nothing if a line has buys that do not cover it.
std::optional<TakenByOffer> take_for_lines(const Problem& problem, const Purchase& purchase,
                                           std::vector<bool>& covered) {
  std::vector<std::vector<std::pair<std::int64_t, Buy>>> by_line(covered.size());
  for (const Buy& buy : purchase) by_line[buy.line].emplace_back(market_units(problem, buy), buy);
  TakenByOffer taken;
  for (std::size_t line = 0; line < by_line.size(); ++line) {
    // The buy that gives most counts first, so that a small one which only fills an order is seen as such.
    std::ranges::stable_sort(by_line[line], std::greater{}, [](const auto& each) {
      return static_cast<double>(each.first) * static_cast<double>(each.second.quantity);
    });
    std::int64_t rest = problem.market->lines[line].units;
    for (const auto& [units, buy] : by_line[line]) {
      if (units <= 0 || buy.quantity <= 0) return std::nullopt;
      const std::int64_t needed = rest > 0 ? std::min(buy.quantity, divide_up(rest, units)) : 0;
      rest -= needed * units;
      taken[buy.offer].push_back({buy, needed, needed > 0 && rest < 0});
    }
    covered[line] = rest <= 0;
    if (!covered[line] && !by_line[line].empty()) return std::nullopt;
  }
  return taken;
}

// Why more of an offer is bought than its lines need. Any other reason is the order's, and given as `otherwise`.
ExtraFor reason_for_more(const ModelOffer& offer, const Offer& listed, std::int64_t needed, std::int64_t bought,
                         ExtraFor otherwise) {
  if (needed == 0) return otherwise;
  const std::int64_t least = std::max(round_up_to(needed, offer.step), offer.tiers.front().least);
  if (bought == least) return listed.min_order > needed ? ExtraFor::kMinimumOrder : ExtraFor::kPack;
  return offer.lot_of(bought).cost <= offer.lot_of(least).cost + kTolerance ? ExtraFor::kBreak : otherwise;
}

class OrderPricer {
 public:
  OrderPricer(const Problem& problem, std::size_t shop)
      : problem_(problem), index_(shop), shop_(problem.shops[shop]), basis_(problem.market->basis) {}

  // Returns false for a quantity that cannot be ordered.
  bool add(std::size_t offer, const std::vector<Taken>& takers) {
    Bought bought{offer, &takers};
    for (const Taken& taken : takers) {
      bought.quantity += taken.buy.quantity;
      bought.needed += taken.needed;
    }
    const ModelOffer& limits = problem_.model.offers[offer];
    if (bought.quantity < limits.tiers.front().least || bought.quantity > limits.most() ||
        bought.quantity % limits.step != 0)
      return false;
    lines_.push_back(ranking::cost_line(*problem_.entries[offer]->offer, *shop_.terms, bought.quantity, basis_));
    value_ = value_ + lines_.back().value;
    needed_value_ += limits.cheapest_lot(bought.needed).value;
    bought_.push_back(bought);
    return true;
  }

  std::optional<PlannedOrder> finish() const {
    const auto amounts = ranking::cost_order(lines_, *shop_.terms, basis_);
    if (!amounts || !amounts->meets_minimum) return std::nullopt;
    const int digits = problem_.market->currency.digits();
    PlannedOrder order{
        .shop = &shop_, .amounts = *amounts, .total = shop_.conversion.apply(amounts->subtotal(), digits)};
    order.assumed_tax =
        shop_.conversion.apply((amounts->of_unknown_tax * shop_.assumed_tax_percent).shifted(2), digits);
    if (!amounts->shipping) order.assumed_shipping = assumed_shipping().rounded(digits);
    if (amounts->shipping != Decimal()) order.to_free_shipping = to_free_shipping();
    for (std::size_t i = 0; i < bought_.size(); ++i) add_items(order, bought_[i], lines_[i]);
    std::ranges::stable_sort(order.items, {}, &OrderItem::line);
    return order;
  }

 private:
  struct Bought {
    std::size_t offer = 0;
    const std::vector<Taken>* takers = nullptr;
    std::int64_t quantity = 0;
    std::int64_t needed = 0;
  };

  Decimal assumed_shipping() const {
    std::map<std::string_view, Decimal> by_seller;
    for (const ranking::Line& line : lines_) {
      Decimal& dearest = by_seller[line.offer->seller];
      dearest = std::max(dearest, parcel_cost(problem_, index_, line, value_));
    }
    Decimal sum;
    for (const auto& [seller, cost] : by_seller) sum = sum + cost;
    return sum;
  }

  // The least that the order lacks to a threshold at which all of it ships free.
  std::optional<Decimal> to_free_shipping() const {
    for (const double threshold : problem_.model.shops[index_].thresholds) {
      const auto value = Decimal::parse(std::to_string(threshold));
      if (!value || *value <= value_) continue;
      std::vector<ranking::Line> raised = lines_;
      raised.front().value = raised.front().value + *value - value_;
      const auto order = ranking::cost_order(raised, *shop_.terms, basis_);
      if (order && order->shipping == Decimal()) return (*value - value_).rounded(shop_.currency.digits());
    }
    return std::nullopt;
  }

  void add_items(PlannedOrder& order, const Bought& bought, const ranking::Line& line) const {
    const Shop& shop = problem_.model.shops[index_];
    const double value = value_.approximate();
    const bool is_for_minimum =
        needed_value_ < shop.minimum - kTolerance && shop.level_at(value) == shop.level_at(shop.minimum);
    const ExtraFor for_order = is_for_minimum ? ExtraFor::kMinimumOrder : ExtraFor::kFreeShipping;
    // The first line bears any fee.
    const Decimal each = line.price - (line.price * shop_.terms->discount_percent).shifted(2);
    Decimal fee = line.goods - each * Decimal(bought.quantity);
    for (const Taken& taken : *bought.takers) {
      OrderItem item{taken.buy.line, problem_.entries[bought.offer], taken.buy.quantity, line.price,
                     each * Decimal(taken.buy.quantity) + std::exchange(fee, {})};
      if (taken.overshoots) item.extra_for = ExtraFor::kPack;
      if (taken.buy.quantity > taken.needed) {
        item.extra_for = reason_for_more(problem_.model.offers[bought.offer], *line.offer, bought.needed,
                                         bought.quantity, for_order);
      }
      order.items.push_back(item);
    }
  }

  const Problem& problem_;
  const std::size_t index_;
  const Problem::Seller& shop_;
  const ranking::CostBasis& basis_;
  std::vector<Bought> bought_;
  std::vector<ranking::Line> lines_;
  Decimal value_;
  // What the order would be worth without anything that only fills it.
  double needed_value_ = 0;
};

std::optional<Plan> price_within_range(const Problem& problem, Purchase purchase) {
  Plan plan{.purchase = std::move(purchase), .covered = std::vector<bool>(problem.model.needs.size())};
  const auto taken = take_for_lines(problem, plan.purchase, plan.covered);
  if (!taken) return std::nullopt;
  std::map<std::size_t, OrderPricer> pricers;
  for (const auto& [offer, takers] : *taken) {
    const std::size_t shop = problem.model.offers[offer].shop;
    if (!pricers.try_emplace(shop, problem, shop).first->second.add(offer, takers)) return std::nullopt;
  }
  for (const auto& [shop, pricer] : pricers) {
    auto order = pricer.finish();
    if (!order) return std::nullopt;
    plan.total = plan.total + order->total;
    plan.assumed = plan.assumed + order->assumed_shipping + order->assumed_tax;
    plan.orders.push_back(std::move(*order));
  }
  std::ranges::stable_sort(plan.orders, {}, [](const PlannedOrder& order) { return order.shop->retailer; });
  return plan;
}

}  // namespace

Score Plan::score() const {
  return {static_cast<std::size_t>(std::ranges::count(covered, false)), (total + assumed).approximate()};
}

std::optional<Plan> price_purchase(const Problem& problem, Purchase purchase) {
  try {
    return price_within_range(problem, std::move(purchase));
  } catch (const std::overflow_error&) {
    return std::nullopt;
  }
}

}  // namespace pb::basket
