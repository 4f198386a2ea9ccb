#pragma once

#include "services/frontend/access.h"
#include "services/frontend/admitted_searches.h"

namespace pb::frontend {

// Serves /v1/search, /v1/searches and their streams: it reads the parameters, admits the searches, and runs them on
// the request's own thread. The front end owns it, and every request's thread calls it.
class SearchRoutes {
 public:
  enum class Form : std::uint8_t { kAsAsked, kCsv, kStream };

  SearchRoutes(const config::Live& settings, std::size_t open_max, search::SearchEngine& engine, Access& access,
               SearchStats& stats)
      : settings_(settings), engine_(engine), access_(access), stats_(stats), admission_(open_max) {}

  http::Response answer(const http::Request& request, const config::ApiKey* caller, Form form);
  http::Response answer_many(const http::Request& request, const config::ApiKey* caller, bool streamed);
  std::size_t open_count() const { return admission_.open_count(); }

 private:
  Result<std::shared_ptr<AdmittedSearches>, http::Response> admit(const http::Request& request,
                                                                  const config::ApiKey* caller, std::size_t count,
                                                                  bool every_reply);

  const config::Live& settings_;
  search::SearchEngine& engine_;
  Access& access_;
  SearchStats& stats_;
  Admission admission_;
};

// A 503 that asks to try again in a second.
http::Response unavailable(std::string_view detail);

}  // namespace pb::frontend
