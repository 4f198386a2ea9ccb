#pragma once

#include <string>
#include <vector>

#include "common/domain/matching/evidence.h"

namespace pb::fitting {

struct Example {
  matching::Evidence evidence;
  bool is_match = false;
  // Otherwise it is a look-alike of a query whose match is known, and so taken to be no match.
  bool is_labelled = false;
  // Equal for all examples of one query.
  std::uint64_t group = 0;
};

// Reads queries.csv and catalogue.csv (id, title, brand, mpn) and pairs.csv (query, offer, match) from `folder`.
std::vector<Example> read_benchmark(const std::string& folder, const matching::Lexicon& lexicon);

}  // namespace pb::fitting
