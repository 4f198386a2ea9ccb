#pragma once

#include "services/frontend/admission.h"
#include "services/frontend/search_stats.h"
#include "services/lib/search/broker_client.h"
#include "services/lib/search/rate_source.h"

namespace pb::frontend {

// Admits searches and sees each through on its caller's thread. Thread-safe.
class Searches {
 public:
  Searches(const config::Config& settings, const matching::Lexicon& lexicon, search::BrokerClient& brokers,
           const search::RateSource& rates, SearchStats& stats)
      : settings_(settings),
        lexicon_(lexicon),
        brokers_(brokers),
        rates_(rates),
        stats_(stats),
        admission_(settings.frontend.max_open_searches) {}

  http::Response answer(const http::Request& request, bool streamed);
  std::size_t open_count() const { return admission_.open_count(); }

 private:
  class Open;

  const config::Config& settings_;
  const matching::Lexicon& lexicon_;
  search::BrokerClient& brokers_;
  const search::RateSource& rates_;
  SearchStats& stats_;
  Admission admission_;
};

// A 503 that asks to try again in a second.
http::Response unavailable(std::string_view detail);

}  // namespace pb::frontend
