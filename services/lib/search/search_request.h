#pragma once

#include "common/infra/base/result.h"
#include "common/config/config.h"
#include "common/infra/http/message.h"
#include "common/domain/offer/query.h"
#include "common/domain/ranking/wish.h"
#include "services/lib/search/roster.h"

namespace pb::frontend {

struct SearchRequest {
  Query query;
  ranking::Wish wish;
  // Sorted.
  std::vector<std::string> retailers;
  Millis deadline{0};
  std::optional<Seconds> max_age;
  // If not, a condition named in `q` applies.
  bool condition_given = false;
  bool as_csv = false;
};

struct BadParameter {
  std::string name;
  std::string detail;
};

Result<SearchRequest, BadParameter> read_search_request(const http::Pairs& parameters, const config::Search& settings,
                                                        const Roster& roster);

}  // namespace pb::frontend
