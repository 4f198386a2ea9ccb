#pragma once

#include <memory>

#include "common/domain/matching/judgement.h"
#include "common/domain/matching/model.h"

namespace pb::matching {

// In log-odds. docs/ranking.md says how they were chosen.
struct Thresholds {
  // From here on an offer is a match, and from `doubt` on it is uncertain.
  double sure = 0.5;
  double doubt = -2.5;
  // A retailer that has a close match does not also have the product under a much poorer title.
  double margin = 1;
};

// One retailer's offers, ruled on and weighed, but not yet scored.
struct Assessment {
  struct Question {
    std::size_t offer = 0;
    Ruling::Leeway leeway = Ruling::Leeway::kDecide;
    Evidence evidence;
  };
  std::vector<Judgement> judgements;
  // The offers that are left to the model.
  std::vector<Question> questions;
};

// Scores the questions, and lets the retailer's best titles put its poorer ones in doubt.
std::vector<Judgement> decide(Assessment assessment, const Model& model, const Thresholds& thresholds);

// Collects one retailer's offers for a query, and judges each beside the others. One thread uses it, and everything
// that it is given must outlive it.
class Candidates {
 public:
  // `catalogue` is null for a live shop, whose own reply then stands in for it.
  Candidates(const Matcher& matcher, const WordStatistics* catalogue, bool found_by_gtin = false);
  Candidates(const Candidates&) = delete;
  Candidates& operator=(const Candidates&) = delete;
  ~Candidates();

  // Returns what the rules alone say.
  Match add(const Offer& offer);

  // Each of these ends the collecting. The results are in the order of adding.
  Assessment assess();
  std::vector<Judgement> judge();

 private:
  struct Item;

  Match rule_on(Item& item) const;
  void qualify_outliers();
  void ask_model(const WordStatistics& statistics, Assessment& assessment);

  const Matcher& matcher_;
  const WordStatistics* catalogue_;
  const bool found_by_gtin_;
  // Even a catalogue that is too small for statistics tells which words the retailer has.
  const bool knows_all_words_;
  // The tokens of the query that may be corrected.
  std::vector<std::size_t> misspelt_;
  std::vector<std::unique_ptr<Item>> items_;
};

}  // namespace pb::matching
