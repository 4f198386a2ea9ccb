#pragma once

#include <span>

#include "common/domain/ranking/entry.h"

namespace pb::ranking {

// For a net price of unknown rate, where no other retailer states one.
inline constexpr Decimal kUsualTaxPercent{20};

// The least that unknown shipping is taken for.
Decimal usual_parcel(Currency currency, const Rates& rates);

// An offer must not win because its shipping or tax is unknown. This works out what each is likely to be, and adds it
// to the entry's ranked total. The entries must be converted and grouped into products. With `one_product`, all
// matches count as the same product.
void add_assumptions(std::span<Entry> entries, Currency currency, const CostBasis& basis, bool one_product);

}  // namespace pb::ranking
