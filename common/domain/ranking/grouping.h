#pragma once

#include <span>

#include "common/domain/ranking/entry.h"

namespace pb::ranking {

// Gives the entries of one product the same `product`, in near-linear time. Neither prices nor the order of the
// entries matter. With `matches_are_one`, as in a search by barcode, all matches are one product.
void group_products(std::span<Entry> entries, bool matches_are_one);

// Whether two offers are the same product, going by their identifiers, titles and contents.
bool same_product(const matching::Fingerprint& a, const Measure* a_contents, const matching::Fingerprint& b,
                  const Measure* b_contents);

}  // namespace pb::ranking
