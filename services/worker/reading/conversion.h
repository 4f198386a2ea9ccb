#pragma once

#include <string>
#include <vector>

#include "common/domain/money/price_text.h"
#include "common/domain/offer/offer.h"
#include "common/infra/base/result.h"
#include "services/worker/reading/record.h"

namespace pb::worker {

struct Converted {
  // Or why the record is rejected.
  Result<Offer> offer;
  // About parts that were dropped while the offer was kept.
  std::vector<std::string> warnings;
};

// Understands one record. Its id may still be empty. `base_url` is what relative links start from.
Converted convert(const Record& record, const PriceContext& context, const std::string& base_url,
                  MarkEvidence& evidence);

}  // namespace pb::worker
