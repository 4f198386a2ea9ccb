#pragma once

#include "common/domain/money/rates.h"
#include "common/infra/base/result.h"

namespace pb::search {

struct DatedRates {
  Rates rates;
  UtcTime date;
};

// Reads the European Central Bank's XML. Of several days, the latest counts.
Result<DatedRates> read_ecb_rates(std::string_view text);

}  // namespace pb::search
