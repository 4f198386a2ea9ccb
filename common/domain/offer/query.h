#pragma once

#include <string>

namespace pb {

// What is asked of a retailer. Quantity, currency and destination are not, so one reply serves them all.
struct Query {
  std::string q;
  // Valid, or empty.
  std::string gtin;
  std::string mpn;
  std::string brand;

  // What to type into a shop's search box.
  const std::string& text() const {
    if (!q.empty()) return q;
    return mpn.empty() ? gtin : mpn;
  }

  bool operator==(const Query&) const = default;
};

}  // namespace pb
