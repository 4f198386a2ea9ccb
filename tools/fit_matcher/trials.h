#pragma once

#include "common/domain/matching/candidates.h"
#include "tools/fit_matcher/benchmark.h"

namespace pb::fitting {

// One search, done by the product's own code up to the point at which it needs the model.
struct Trial {
  const Benchmark::Question* question = nullptr;
  // The matches were taken out of the catalogue first.
  bool is_absent = false;
  // A list of only a few offers. It trains the model, and is not measured.
  bool is_cut_short = false;
  matching::Assessment assessment;
  // For each judgement.
  std::vector<std::string> ids;
};

struct Trials {
  std::vector<Trial> in_catalogue;
  // As a live shop would answer: with the 20 nearest titles, and no statistics.
  std::vector<Trial> in_list;
};

// Searches for every question, and again without its matches. The benchmark must outlive the result.
Trials run_trials(const Benchmark& benchmark, const matching::Lexicon& lexicon);

}  // namespace pb::fitting
