#pragma once

#include "services/lib/search/search_engine.h"
#include "services/lib/search/search_result.h"
#include "services/lib/store/watches.h"

// Turns a watch into searches, and their results into what the alert rules read.
namespace pb::watching {

struct PlannedSearch {
  // The address, if this search reads one of the watch's pages.
  std::string page;
  search::SearchOptions options;
};

// One search for the watch's query and one for each page, over the retailers of its owner's key. They take no cached
// reply that is older than `max_age`.
Result<std::vector<PlannedSearch>, store::BadField> plan_searches(const store::Watch& watch,
                                                                  const config::Config& settings,
                                                                  const search::SearchEngine& engine, Seconds max_age);

// The results of one watch's searches. It owns them, so that an offer can be shown in full.
class Findings {
 public:
  struct Located {
    const ranking::Entry& entry;
    const ranking::Ranking& ranking;
  };

  void add(std::string page, search::SearchResult result) { results_.emplace_back(std::move(page), std::move(result)); }
  std::size_t size() const { return results_.size(); }

  // That of the first search with a match.
  std::optional<Currency> currency(const store::Definition& definition) const;
  // The watch must have its currency, if anything matched. Without `brokers_up`, no failure is a retailer's fault.
  alerting::Reading reading(const store::Watch& watch, bool brokers_up) const;
  std::optional<Located> locate(const alerting::Candidate& candidate) const;

 private:
  std::vector<std::pair<std::string, search::SearchResult>> results_;
};

}  // namespace pb::watching
