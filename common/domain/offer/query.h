#pragma once

#include <optional>
#include <string>

#include "common/domain/offer/filter.h"
#include "common/domain/offer/offer.h"

namespace pb {

// What is asked of a retailer. It holds as little of the buyer as it can, so that one reply serves many.
struct Query {
  std::string q;
  // Valid, or empty.
  std::string gtin;
  std::string mpn;
  std::string brand;
  // The buyer's, for the retailers whose search needs them. Nothing and empty mean any.
  std::optional<Condition> condition;
  std::string country;
  // For catalogues alone.
  Filter filter;
  // A product's page, for a retailer that reads links.
  std::string url;

  // What to type into a shop's search box.
  const std::string& text() const {
    if (!q.empty()) return q;
    if (!mpn.empty()) return mpn;
    return gtin.empty() ? url : gtin;
  }

  bool operator==(const Query&) const = default;
};

}  // namespace pb
