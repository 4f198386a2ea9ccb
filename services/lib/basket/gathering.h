#pragma once

#include "common/domain/basket/market.h"
#include "services/lib/basket/basket_request.h"
#include "services/lib/search/search_engine.h"

namespace pb::basket {

// How asking one retailer for all products of a list went.
struct RetailerTally {
  // If some requests failed, that of the first.
  Status status = Status::kOk;
  std::string detail;
  std::size_t asked = 0;
  std::size_t answered = 0;
};

struct Gathered {
  // These are by line.
  std::vector<std::vector<Found>> found;
  std::vector<bool> lacks_an_answer;
  // In the order of the request's retailers.
  std::vector<RetailerTally> retailers;
  // Some retailer had more matches for a line than could be kept.
  bool matches_were_cut = false;
};

// Runs a list's searches as background work, on the calling thread, until all are answered or `cutoff` has come.
// `go_on` hears how many searches have ended, at least ten times a second. Nothing if it returns false.
std::optional<Gathered> gather_offers(search::SearchEngine& engine, const BasketRequest& request, TimePoint cutoff,
                                      const std::function<bool(std::size_t done)>& go_on);

}  // namespace pb::basket
