#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/domain/matching/lexicon.h"
#include "services/worker/sources/source.h"

namespace pb::worker {

// What one source gave when run alone. No text in it holds a secret.
struct DryRun {
  std::vector<Offer> offers;
  SourceReport reading;
  std::optional<SourceError> error;
};

// Runs the retailer's source once, without a broker. A catalogue without a query lists everything. Offers beyond
// `offers_max` are only counted.
DryRun dry_run(const config::Config& settings, const config::Retailer& retailer, const matching::Lexicon& lexicon,
               const Query& query, const std::string& sample_path, std::size_t offers_max = SIZE_MAX);

}  // namespace pb::worker
