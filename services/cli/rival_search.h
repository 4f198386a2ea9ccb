#pragma once

#include <map>

#include "services/cli/commands.h"
#include "services/lib/compare/comparison.h"

namespace pb::cli {

struct RivalResults {
  std::vector<compare::Comparison> comparisons;
  // The retailers that did not answer for every product, each with its last problem.
  std::map<std::string, std::string> failures;
};

// The retailers that the front end lets this caller see, each with its currency if it states one.
std::map<std::string, std::optional<Currency>> list_retailers(const CompareFlags& flags);

// Searches for each product at background priority, as fast as the quotas of the retailers and the key allow.
// It throws if the front end cannot be reached or refuses the caller.
RivalResults search_rivals(const CompareFlags& flags, const std::vector<Offer>& products,
                           std::vector<std::string> retailers, const compare::Decisions& decisions,
                           const std::function<void(std::size_t done)>& show_progress);

}  // namespace pb::cli
