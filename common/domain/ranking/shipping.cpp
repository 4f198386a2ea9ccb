#include "common/domain/ranking/shipping.h"

#include "common/infra/base/text.h"

namespace pb::ranking {
namespace {

std::optional<Decimal> amount_in(Currency currency, const Money& money, const CostBasis& basis) {
  if (money.currency == currency || money.amount.is_zero()) return money.amount;
  const auto conversion = basis.rates->conversion(money.currency, currency);
  return conversion ? std::optional(conversion->apply(money.amount, currency.digits())) : std::nullopt;
}

// For a country that has no rate.
Shipping uncovered(const Offer& offer, const Terms& terms, const CostBasis& basis) {
  Shipping shipping{.can_be_free = false};
  const auto raise_to = [&](const std::optional<Decimal>& cost) {
    shipping.least_assumed = std::max(shipping.least_assumed, cost.value_or(Decimal()));
  };
  for (const ShippingRate& rate : offer.shipping) {
    if (rate.cost) raise_to(amount_in(offer.currency, *rate.cost, basis));
  }
  for (const auto& [country, cost] : terms.shipping_by_country) raise_to(term_in(offer.currency, cost, terms, basis));
  if (terms.shipping) raise_to(term_in(offer.currency, *terms.shipping, terms, basis));
  return shipping;
}

Result<Shipping, Reason> flat_rate(const Offer& offer, const Terms& terms, const CostBasis& basis) {
  std::optional<Decimal> rate = terms.shipping;
  for (const auto& [country, cost] : terms.shipping_by_country) {
    if (country == basis.country) rate = cost;
  }
  if (!rate) return terms.shipping_by_country.empty() ? Shipping{} : uncovered(offer, terms, basis);
  const auto cost = term_in(offer.currency, *rate, terms, basis);
  if (!cost) return Reason::kNoExchangeRate;
  return Shipping{cost};
}

}  // namespace

std::optional<Decimal> term_in(Currency currency, const Decimal& amount, const Terms& terms, const CostBasis& basis) {
  return amount_in(currency, {amount, terms.currency.value_or(currency)}, basis);
}

Result<Shipping, Reason> shipping_of(const Offer& offer, const Terms& terms, const Decimal& value,
                                     const CostBasis& basis) {
  if (offer.collection_only) return Reason::kNotDelivered;
  const std::string& country = basis.country;
  // A rate for the country itself overrides one for everywhere.
  const bool is_named = std::ranges::any_of(offer.shipping, [&](const auto& rate) { return rate.country == country; });
  bool goes_there = std::ranges::all_of(offer.shipping, &ShippingRate::excluded);
  bool is_excluded = false;
  bool lacks_rate = false;
  std::optional<Decimal> cheapest;
  for (const ShippingRate& rate : offer.shipping) {
    if (!country.empty() && rate.country != (is_named ? country : "")) continue;
    is_excluded = is_excluded || (rate.excluded && rate.country == country);
    goes_there = goes_there || !rate.excluded;
    const bool is_free = rate.free_from && value >= *rate.free_from;
    if (!rate.cost && !is_free) continue;
    const auto cost = is_free ? Decimal() : amount_in(offer.currency, rate.cost.value(), basis);
    lacks_rate = lacks_rate || !cost;
    if (cost && (!cheapest || *cost < *cheapest)) cheapest = cost;
  }
  if (!goes_there || is_excluded || (!country.empty() && !terms.ships_to.empty() && !has(terms.ships_to, country))) {
    if (!basis.country_guessed) return Reason::kNotDelivered;
    return uncovered(offer, terms, basis);
  }
  if (cheapest) return Shipping{cheapest};
  if (lacks_rate) return Reason::kNoExchangeRate;
  if (offer.shipping_unreadable) return Shipping{.can_be_free = false};
  return flat_rate(offer, terms, basis);
}

}  // namespace pb::ranking
