#pragma once

#include "common/domain/money/rates.h"
#include "common/domain/offer/retailer_reply.h"

namespace pb::ranking {

// What all offers of one search are costed for.
struct CostBasis {
  // Empty if nobody names one.
  std::string country;
  // The buyer did not name the country, so no offer is set aside for it.
  bool country_guessed = false;
  bool net = false;
  UtcTime time;
  // For shipping or terms in another currency than the price. They must outlive the basis.
  const Rates* rates = nullptr;
  // Only the goods count: no shipping, threshold or minimum order value.
  bool goods_alone = false;
};

// What an offer and its retailer's terms say of tax.
struct TaxRule {
  TaxRule() = default;
  TaxRule(const Offer& offer, const Terms& terms);

  // The same amount with tax, or without. It stays as written where the rate is not known.
  Decimal with_tax(const Decimal& net) const;
  Decimal without_tax(const Decimal& gross, int decimals) const;

  std::optional<Decimal> percent;
  bool prices_are_net = false;
};

// So many sales units of one offer, in the offer's currency. Amounts are exact, except that taking tax out of a gross
// price rounds it far below a cent. The offer must outlive it.
struct Line {
  const Offer* offer = nullptr;
  std::int64_t quantity = 1;
  TaxRule tax_rule;
  // Of one sales unit at that quantity.
  Decimal price;
  Decimal discount;
  // The price times the quantity, less the discount, with any order fee.
  Decimal goods;
  // What is added to the goods.
  std::optional<Decimal> tax;
  // What the line counts towards the retailer's threshold and minimum. It is the same in net and gross comparisons.
  Decimal value;

  // An amount that the offer lists, as this line's comparison shows it.
  Decimal shown(const Decimal& listed, const CostBasis& basis) const;
};

// The offer must have a price. Throws std::overflow_error for absurd amounts.
Line cost_line(const Offer& offer, const Terms& terms, std::int64_t quantity, const CostBasis& basis);

// The line of the offer's minimum order, to show the price of an offer that cannot be ordered. Nothing if it has none.
std::optional<Line> least_line(const Offer& offer, const Terms& terms, const CostBasis& basis);

// The least quantity whose line has at least `value` if it is priced like `line`. It may be one too low.
std::optional<std::int64_t> quantity_for_value(const Line& line, const Terms& terms, const Decimal& value,
                                               const CostBasis& basis);

}  // namespace pb::ranking
