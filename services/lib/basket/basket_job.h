#pragma once

#include "services/lib/basket/basket_request.h"
#include "services/lib/search/search_engine.h"

namespace pb::basket {

struct BasketProgress {
  enum class Stage : std::uint8_t { kGathering, kPlanning };

  Stage stage = Stage::kGathering;
  // Of the list's searches.
  std::size_t done = 0;
  std::size_t count = 0;

  bool operator==(const BasketProgress&) const = default;
};
inline constexpr auto kStageNames = enum_names<BasketProgress::Stage>("gathering", "planning");

// Prices a list on the calling thread: it gathers offers, plans, and gives the result's JSON by the deadline. `go_on`
// is called about ten times a second. If it returns false, the work is cancelled and the result is nothing.
std::optional<std::string> price_basket(search::SearchEngine& engine, const BasketRequest& request, std::string_view id,
                                        TimePoint arrival, const std::function<bool(const BasketProgress&)>& go_on);

}  // namespace pb::basket
