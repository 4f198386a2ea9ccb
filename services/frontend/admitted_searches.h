#pragma once

#include "common/infra/base/backoff.h"
#include "common/infra/http/message.h"
#include "services/frontend/admission.h"
#include "services/frontend/search_stats.h"
#include "services/lib/search/search_group.h"

namespace pb::frontend {

// The searches of one HTTP request, from their admission to their answers. It watches the client, keeps a stream
// alive, and counts each search. The request's thread owns it.
class AdmittedSearches {
 public:
  struct Services {
    search::SearchEngine& engine;
    Admission& admission;
    SearchStats& stats;
    bool logs_searches = false;
  };

  AdmittedSearches(const Services& services, Admission::Place place, const http::Request& request,
                   const config::ApiKey* caller, bool reports_every_reply);
  AdmittedSearches(const AdmittedSearches&) = delete;
  AdmittedSearches& operator=(const AdmittedSearches&) = delete;
  ~AdmittedSearches();

  // Returns the search's ID.
  std::string open(search::SearchOptions options);
  const search::SearchGroup& group() const { return group_; }
  // Nothing once the client has left. `write` is that of a stream, if this is one.
  std::optional<search::SearchGroup::Progress> advance(const http::Response::Write& write = {});
  // Call it once a result has been written.
  void count_answered(const search::SearchResult& result);

 private:
  const Services services_;
  const Admission::Place place_;
  const TimePoint arrival_;
  const std::function<bool()> client_left_;
  const std::string key_name_;
  search::SearchGroup group_;
  Backoff client_checks_;
  TimePoint next_keep_alive_;
  std::size_t unanswered_ = 0;
};

// How long a search that ended at `now` waited for the service itself. A wait counts only if every retailer had it,
// since a queue at some retailers must not get searches for the others refused.
Duration time_queued(const search::SearchResult& result, std::size_t retailers_known, TimePoint now);

}  // namespace pb::frontend
