#include "common/domain/ranking/line.h"

#include <stdexcept>

namespace pb::ranking {
namespace {

constexpr int kValueDecimals = 10;

Decimal percent_of(const Decimal& amount, const Decimal& percent) { return (amount * percent).shifted(2); }

Decimal less_discount(const Decimal& amount, const Terms& terms) {
  return terms.discount_percent.is_zero() ? amount : amount - percent_of(amount, terms.discount_percent);
}

// Listed goods, with or without tax as the retailer's threshold and minimum are stated.
Decimal value_under(const Terms& terms, const TaxRule& rule, const Decimal& listed) {
  if (rule.prices_are_net == terms.terms_are_net) return listed;
  return rule.prices_are_net ? rule.with_tax(listed) : rule.without_tax(listed, kValueDecimals);
}

}  // namespace

TaxRule::TaxRule(const Offer& offer, const Terms& terms)
    : percent(offer.tax_percent),
      prices_are_net(offer.tax_included ? !*offer.tax_included : terms.prices_are_net || terms.add_tax_percent) {
  if (!percent) percent = terms.add_tax_percent ? terms.add_tax_percent : terms.included_tax_percent;
}

Decimal TaxRule::with_tax(const Decimal& net) const { return percent ? net + percent_of(net, *percent) : net; }

Decimal TaxRule::without_tax(const Decimal& gross, int decimals) const {
  return percent ? gross.divided_by(with_tax(Decimal(1)), decimals) : gross;
}

Decimal Line::shown(const Decimal& listed, const CostBasis& basis) const {
  if (!basis.net || tax_rule.prices_are_net) return listed;
  // The rounding is multiplied by the quantity, so each digit of that needs one more decimal.
  int decimals = offer->currency.digits() + 4;
  for (std::int64_t rest = quantity; rest >= 10; rest /= 10) ++decimals;
  return tax_rule.without_tax(listed, decimals);
}

Line cost_line(const Offer& offer, const Terms& terms, std::int64_t quantity, const CostBasis& basis) {
  Line line{.offer = &offer, .quantity = quantity, .tax_rule = {offer, terms}};
  const Decimal listed = offer.price_at(quantity, basis.time);
  line.price = line.shown(listed, basis);
  const Decimal before_discount = line.price * Decimal(quantity);
  line.discount = percent_of(before_discount, terms.discount_percent);
  line.goods = before_discount - line.discount + line.shown(offer.order_fee, basis);
  const TaxRule& rule = line.tax_rule;
  if (!basis.net && rule.prices_are_net && rule.percent) line.tax = percent_of(line.goods, *rule.percent);
  line.value = value_under(terms, rule,
                           basis.net ? less_discount(listed * Decimal(quantity), terms) + offer.order_fee : line.goods);
  return line;
}

std::optional<Line> least_line(const Offer& offer, const Terms& terms, const CostBasis& basis) {
  try {
    return offer.price ? std::optional(cost_line(offer, terms, offer.min_order, basis)) : std::nullopt;
  } catch (const std::overflow_error&) {
    return std::nullopt;
  }
}

std::optional<std::int64_t> quantity_for_value(const Line& line, const Terms& terms, const Decimal& value,
                                               const CostBasis& basis) {
  const Decimal each =
      value_under(terms, line.tax_rule, less_discount(line.offer->price_at(line.quantity, basis.time), terms));
  if (!each.is_positive()) return std::nullopt;
  return (value - value_under(terms, line.tax_rule, line.offer->order_fee)).divided_by(each, 0).to_integer();
}

}  // namespace pb::ranking
