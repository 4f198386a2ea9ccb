#include "common/domain/ranking/costing.h"

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"

namespace pb::ranking {
namespace {

std::int64_t round_up(std::int64_t value, std::int64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

class Costing {
 public:
  Costing(const Offer& offer, const Terms& terms, const BuyerOptions& buyer, const Rates& rates)
      : offer_(offer), terms_(terms), buyer_(buyer), rates_(rates) {}

  Result<Cost, Reason> cheapest(std::int64_t needed) {
    if (!find_shipping()) return Reason::kNotDelivered;
    free_from_ = in_offer_currency(terms_.free_shipping_from);
    const auto minimum_value = in_offer_currency(terms_.min_order_value);
    if (lacks_rate_) return Reason::kNoExchangeRate;
    const std::int64_t least = round_up(std::max(needed, offer_.min_order), offer_.order_multiple);
    if (!in_stock(least)) return Reason::kInsufficientStock;

    std::optional<Cost> best;
    for (const std::int64_t quantity : turning_points(least)) {
      if (!in_stock(quantity)) continue;
      const Cost cost = cost_of(quantity);
      if (minimum_value && cost.goods + cost.tax.value_or(Decimal()) < *minimum_value) continue;
      if (!best || std::pair(cost.sum(), quantity) < std::pair(best->sum(), best->order_quantity)) best = cost;
    }
    if (!best) return Reason::kBelowMinimumOrder;
    return *best;
  }

 private:
  bool in_stock(std::int64_t quantity) const { return !offer_.stock || quantity <= *offer_.stock; }

  std::optional<Decimal> convert(const Money& money) {
    if (money.currency == offer_.currency || money.amount.is_zero()) return money.amount;
    const auto conversion = rates_.conversion(money.currency, offer_.currency);
    lacks_rate_ = lacks_rate_ || !conversion;
    return conversion ? std::optional(conversion->apply(money.amount, offer_.currency.digits())) : std::nullopt;
  }

  std::optional<Decimal> in_offer_currency(const std::optional<Decimal>& amount) {
    return amount ? convert({*amount, terms_.currency.value_or(offer_.currency)}) : std::nullopt;
  }

  // False if the offer does not go to the buyer's country.
  bool find_shipping() {
    const std::string& country = buyer_.country;
    if (!country.empty() && !terms_.ships_to.empty() && !has(terms_.ships_to, country)) return false;
    // A rate for the country itself overrides one for everywhere.
    const bool is_named =
        std::ranges::any_of(offer_.shipping, [&](const auto& rate) { return rate.country == country; });
    bool goes_there = offer_.shipping.empty();
    for (const ShippingRate& rate : offer_.shipping) {
      if (!country.empty() && rate.country != (is_named ? country : "")) continue;
      goes_there = true;
      const auto cost = rate.cost ? convert(*rate.cost) : std::nullopt;
      if (cost && (!shipping_ || *cost < *shipping_)) shipping_ = cost;
    }
    if (shipping_) lacks_rate_ = false;
    if (!shipping_) shipping_ = in_offer_currency(terms_.shipping);
    return goes_there;
  }

  Decimal after_discount(const Decimal& amount) const {
    return terms_.discount_percent.is_zero() ? amount : amount - (amount * terms_.discount_percent).shifted(2);
  }
  Decimal tax_on(const Decimal& goods) const { return (goods * terms_.add_tax_percent.value_or(Decimal())).shifted(2); }

  Cost cost_of(std::int64_t quantity) const {
    Cost cost{.order_quantity = quantity, .price = offer_.price_at(quantity, buyer_.time), .shipping = shipping_};
    cost.goods = after_discount(cost.price * Decimal(quantity)) + offer_.order_fee;
    if (terms_.add_tax_percent) cost.tax = tax_on(cost.goods);
    if (free_from_ && cost.goods + cost.tax.value_or(Decimal()) >= *free_from_) cost.shipping = Decimal();
    return cost;
  }

  // The total rises with the quantity, except where a break starts or shipping becomes free.
  std::vector<std::int64_t> turning_points(std::int64_t least) const {
    std::vector<std::int64_t> points = {least};
    for (const PriceBreak& step : offer_.breaks) {
      if (step.from_quantity > least) points.push_back(round_up(step.from_quantity, offer_.order_multiple));
    }
    if (!free_from_ || !shipping_) return points;
    for (const std::int64_t start : std::vector(points)) {
      const Decimal each = after_discount(offer_.price_at(start, buyer_.time));
      const Decimal to_fill = *free_from_ - offer_.order_fee - tax_on(offer_.order_fee);
      // The quotient is rounded to the nearest, so the threshold lies at it or one further.
      const auto about = to_fill.divided_by(each + tax_on(each), 0).to_integer();
      if (!about || *about < start || *about > kQuantityMax) continue;
      for (const std::int64_t quantity : {*about, *about + 1})
        points.push_back(round_up(quantity, offer_.order_multiple));
    }
    return points;
  }

  const Offer& offer_;
  const Terms& terms_;
  const BuyerOptions& buyer_;
  const Rates& rates_;
  std::optional<Decimal> shipping_;
  std::optional<Decimal> free_from_;
  bool lacks_rate_ = false;
};

}  // namespace

Result<Cost, Reason> cheapest_order(const Offer& offer, const Terms& terms, std::int64_t needed,
                                    const BuyerOptions& buyer, const Rates& rates) {
  return Costing(offer, terms, buyer, rates).cheapest(needed);
}

}  // namespace pb::ranking
