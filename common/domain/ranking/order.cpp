#include "common/domain/ranking/order.h"

#include <map>

#include "common/domain/ranking/shipping.h"
#include "common/infra/base/check.h"

namespace pb::ranking {
namespace {

struct Parcel {
  Decimal cost;
  bool tax_unknown = false;
};

// Shipping is taxed at its item's rate.
Parcel parcel_of(const Decimal& stated, const Line& line, const Terms& terms, const CostBasis& basis) {
  if (terms.terms_are_net == basis.net) return {stated};
  const TaxRule& rule = line.tax_rule;
  return {basis.net ? rule.without_tax(stated, line.offer->currency.digits() + 4) : rule.with_tax(stated),
          !rule.percent};
}

Result<void, Reason> add_shipping(Order& order, std::span<const Line> lines, const Decimal& value,
                                  bool reaches_threshold, const Terms& terms, const CostBasis& basis) {
  std::map<std::string_view, Parcel> by_seller;
  bool is_known = true;
  for (const Line& line : lines) {
    const auto shipping = shipping_of(*line.offer, terms, value, basis);
    if (!shipping) return shipping.error();
    if (reaches_threshold && shipping->can_be_free) continue;
    is_known = is_known && shipping->cost;
    const Parcel parcel = parcel_of(shipping->cost.value_or(shipping->least_assumed), line, terms, basis);
    Parcel& dearest = by_seller[line.offer->seller];
    if (parcel.cost > dearest.cost) dearest = parcel;
  }
  Decimal sum;
  for (const auto& [seller, parcel] : by_seller) {
    sum = sum + parcel.cost;
    if (is_known && parcel.tax_unknown) order.of_unknown_tax = order.of_unknown_tax + parcel.cost;
  }
  if (is_known) order.shipping = sum;
  if (!is_known) order.least_assumed_shipping = sum;
  return {};
}

}  // namespace

Result<Order, Reason> cost_order(std::span<const Line> lines, const Terms& terms, const CostBasis& basis) {
  PB_CHECK(!lines.empty());
  const Currency currency = lines.front().offer->currency;
  Order order;
  Decimal value;
  for (const Line& line : lines) {
    PB_CHECK(line.offer->currency == currency);
    order.goods = order.goods + line.goods;
    value = value + line.value;
    if (line.tax) order.tax = order.tax.value_or(Decimal()) + *line.tax;
    if (line.tax_rule.prices_are_net != basis.net && !line.tax_rule.percent)
      order.of_unknown_tax = order.of_unknown_tax + line.goods;
  }
  if (basis.goods_alone) {
    order.shipping = Decimal();
    return order;
  }
  const auto threshold = term_in(currency, terms.free_shipping_from.value_or(Decimal()), terms, basis);
  const auto minimum = term_in(currency, terms.min_order_value.value_or(Decimal()), terms, basis);
  const bool reaches_threshold = terms.free_shipping_from && threshold && value >= *threshold;
  if (const auto added = add_shipping(order, lines, value, reaches_threshold, terms, basis); !added)
    return added.error();
  if (!threshold || !minimum) return Reason::kNoExchangeRate;
  order.meets_minimum = value >= *minimum;
  return order;
}

}  // namespace pb::ranking
