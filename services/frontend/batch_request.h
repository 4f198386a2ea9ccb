#pragma once

#include "services/frontend/result_writer.h"

namespace pb::frontend {

inline constexpr std::size_t kSearchesPerCallMax = 200;

// The body of POST /v1/searches.
struct BatchRequest {
  struct Search {
    // The caller's own name for it, as JSON.
    std::string ref;
    Page page;
    Result<search::SearchOptions, search::BadParameter> options;
  };

  // A fault in one search stays with that search. Any other refuses the whole call.
  static Result<BatchRequest, search::BadParameter> read(std::string_view body, const config::Search& settings,
                                                         const search::RetailerDirectory& directory, UtcTime time);

  std::vector<Search> searches;
};

}  // namespace pb::frontend
