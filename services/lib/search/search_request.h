#pragma once

#include "common/config/config.h"
#include "common/domain/offer/query.h"
#include "common/domain/ranking/buyer_options.h"
#include "common/infra/base/result.h"
#include "services/lib/search/retailer_directory.h"

namespace pb::search {

struct SearchRequest {
  Query query;
  ranking::BuyerOptions buyer;
  // Sorted.
  std::vector<std::string> retailers;
  Millis deadline{0};
  std::optional<Seconds> max_age;
  // If not, a condition named in `q` applies.
  bool condition_given = false;
  bool as_csv = false;
};

}  // namespace pb::search
