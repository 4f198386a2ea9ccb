#pragma once

#include "common/infra/http/message.h"
#include "services/frontend/admission.h"
#include "services/frontend/search_stats.h"
#include "services/lib/search/search_engine.h"

namespace pb::frontend {

// Serves /v1/search and its stream: it reads the parameters, admits the search, and runs it on the request's own
// thread. The front end owns it, and every request's thread calls it.
class SearchRoutes {
 public:
  SearchRoutes(config::Snapshot settings, search::SearchEngine& engine, SearchStats& stats)
      : settings_(std::move(settings)),
        engine_(engine),
        stats_(stats),
        admission_(settings_->frontend.max_open_searches) {}

  http::Response answer(const http::Request& request, const config::ApiKey* caller, bool streamed);
  std::size_t open_count() const { return admission_.open_count(); }

 private:
  class AdmittedSearch;

  const config::Snapshot settings_;
  search::SearchEngine& engine_;
  SearchStats& stats_;
  Admission admission_;
};

// How long a search that ended at `now` waited for the service itself. A wait counts only if every retailer had it,
// since a queue at some retailers must not get searches for the others refused.
Duration time_queued(const search::SearchResult& result, std::size_t retailers_known, TimePoint now);

// A 503 that asks to try again in a second.
http::Response unavailable(std::string_view detail);

}  // namespace pb::frontend
