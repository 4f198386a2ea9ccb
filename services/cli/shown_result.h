#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/domain/offer/filter.h"
#include "common/infra/base/result.h"

// The parts of a search's result that `search` prints, read from the HTTP API's JSON. proto/openapi.yaml describes the
// fields. Amounts go from text to exact decimals, and a field that is absent or null stays empty.
namespace pb::cli {

struct ShownOffer {
  struct Break {
    std::int64_t quantity = 1;
    std::optional<Money> price;
  };

  std::string retailer;
  std::string title;
  std::string url;
  std::string condition;
  std::string reason;
  std::string extra_for;
  std::string tax_percent;
  std::vector<std::string> caveats;
  std::int64_t order_quantity = 1;
  std::int64_t pack_size = 1;
  bool counts_packs = false;
  std::optional<Measure> measure;
  std::vector<Break> breaks;
  std::optional<Decimal> rate;

  // In the offer's currency.
  std::optional<Money> price;
  std::optional<Money> regular_price;
  std::optional<Money> discount;
  std::optional<Money> order_fee;
  std::optional<Money> tax;
  std::optional<Money> shipping;

  // In the result's currency.
  std::optional<Money> total;
  std::optional<Money> measure_price;
  std::optional<Money> assumed_shipping;
  std::optional<Money> assumed_tax;
};

struct ShownProduct {
  std::string title;
  std::int64_t offer_count = 0;
  std::optional<Money> lowest;
  std::optional<Measure> measure;
  std::optional<Money> measure_price;
};

struct ShownRetailer {
  std::string name;
  std::string status;
  std::string detail;
  bool truncated = false;
  bool partial = false;
};

struct ShownResult {
  bool complete = false;
  std::string detail;
  std::int64_t elapsed_ms = 0;
  std::int64_t quantity = 1;
  std::string country;
  bool country_guessed = false;
  bool net = false;
  bool by_measure = false;
  std::int64_t offset = 0;
  std::optional<ShownOffer> best;
  std::vector<ShownOffer> offers;
  std::vector<ShownOffer> others;
  std::vector<ShownProduct> products;
  std::int64_t offer_count = 0;
  std::int64_t other_count = 0;
  std::int64_t product_count = 0;
  std::map<std::string, std::int64_t> reasons;
  std::vector<ShownRetailer> retailers;
};

// Fails if the text is no search result.
Result<ShownResult> read_result(std::string_view json);

}  // namespace pb::cli
