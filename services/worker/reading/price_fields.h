#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/domain/money/price_text.h"
#include "common/domain/offer/offer.h"
#include "services/worker/reading/record.h"

namespace pb::worker {

// What the other fields of a record say that its prices are for.
struct PriceBasis {
  // 100 for prices per hundred.
  std::int64_t per = 1;
  // 2 for prices in cents.
  int minor_digits = 0;
  // "kg" for prices by weight.
  std::string measure;
};

// Sets the offer's currency, price, tax, breaks, sale and fee from the record. An error is why the record is rejected.
// The offer's title and contents must be set.
Result<void> read_prices(const Record& record, const PriceContext& context, const PriceBasis& basis,
                         MarkEvidence& evidence, Offer& offer, std::vector<std::string>& warnings);

}  // namespace pb::worker
