#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/domain/basket/limits.h"
#include "common/domain/offer/filter.h"

namespace pb::basket {

// A product, in the terms of a search.
struct Wanted {
  std::string q;
  std::string gtin;
  std::string mpn;
  std::string brand;

  bool names_product() const { return !q.empty() || !gtin.empty() || !mpn.empty(); }
  bool operator==(const Wanted&) const = default;
};

struct OfferId {
  std::string retailer;
  std::string id;
  bool operator==(const OfferId&) const = default;
};

struct ListLine {
  // The buyer's own label, such as a part's designators.
  std::string ref;
  Wanted wanted;
  // Products that do as well.
  std::vector<Wanted> alternates;
  // Pieces; with an amount, how many times that is wanted.
  std::int64_t quantity = 1;
  // As it was written, such as "500 g", and as it was read.
  std::string amount_text;
  std::optional<Measure> amount;
  // Words that a title must not have.
  std::vector<std::string> exclude;
  std::vector<OfferId> accept;
  std::vector<OfferId> reject;
  bool only_accepted = false;
  // Where it stands in its file, from 1; 0 if it came as JSON.
  std::size_t row = 0;
};

// A row of a file that became no line.
struct SkippedRow {
  std::size_t row = 0;
  std::string text;
  std::string reason;
  // It may have been meant to be bought, unlike a heading or a total.
  bool is_fault = false;
};

struct List {
  std::vector<ListLine> lines;
  std::vector<SkippedRow> skipped;
};

}  // namespace pb::basket
