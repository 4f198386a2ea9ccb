#pragma once

#include <iosfwd>

#include "tools/fit_matcher/trials.h"

namespace pb::fitting {

// Shares between 0 and 1. All but pair F1 are over the questions that have a match.
struct Figures {
  double pair_f1 = 0;
  double right = 0;
  double wrong = 0;
  // There was a winner although the matches had been taken out.
  double absent = 0;
  // A match won, or was shown among the offers or as uncertain.
  double in_sight = 0;
  // A match was among the candidates.
  double recall = 0;

  void add(const Figures& other, double weight);
};

// `misses`, if given, gets a line for each search that went wrong.
Figures evaluate(const Benchmark& benchmark, std::span<const Trial> trials, const matching::Model& model,
                 const matching::Thresholds& thresholds, std::ostream* misses = nullptr);

}  // namespace pb::fitting
