#pragma once

#include "services/lib/basket/list_json.h"
#include "services/lib/search/search_options.h"

namespace pb::basket {

// A list that has been read and checked, with the searches that price it.
struct BasketRequest {
  struct Search {
    std::size_t line = 0;
    // 0 for the line's own product, and from 1 for its alternates.
    std::size_t product = 0;
    search::SearchOptions options;
  };

  // `body` is JSON or a list file. `settings` are those of the query string, and replace the same ones in the JSON. A
  // file's row that cannot be searched for is reported in the list, but in JSON it is a fault of the request.
  static Result<BasketRequest, search::BadParameter> read(std::string_view body, std::string_view content_type,
                                                          const search::Parameters::Pairs& settings,
                                                          const config::Search& defaults,
                                                          const search::RetailerDirectory& directory, UtcTime time);

  // What all searches share.
  const ranking::BuyerOptions& buyer() const { return searches.front().options.buyer(); }

  List list;
  // As the caller gave them.
  search::Parameters::Pairs settings;
  std::optional<std::size_t> max_retailers;
  // Nothing if the caller set none.
  std::optional<Millis> deadline;
  // There is at least one.
  std::vector<Search> searches;
  // Those that any search asks, sorted. A line that is a link asks one more than the others.
  std::vector<std::string> retailers;
};

}  // namespace pb::basket
