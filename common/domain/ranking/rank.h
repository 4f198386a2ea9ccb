#pragma once

#include <span>

#include "common/domain/ranking/appraisal.h"

namespace pb::ranking {

// An appraisal in the search's currency, seen beside the other retailers' offers.
struct Entry {
  const Appraisal* appraisal = nullptr;
  matching::Match match;
  // Only where the currencies differ.
  std::optional<Conversion> conversion;
  std::optional<Decimal> total;
  bool stale_rate = false;
  std::optional<Reason> reason;
  // Counts from 1.
  std::size_t product = 0;

  std::vector<Caveat> caveats() const;
};

// Points into the appraisals that it was made from.
struct Ranking {
  Currency currency = kUsDollar;
  // The winner first.
  std::vector<Entry> offers;
  std::vector<Entry> others;
  // Before `limit`.
  std::size_t offer_count = 0;
  std::size_t other_count = 0;
};

// The order of `replies`, and of the offers on each, does not matter.
Ranking rank(std::span<const std::vector<Appraisal>> replies, const BuyerOptions& buyer, const Rates& rates,
             const matching::Matcher& matcher);

}  // namespace pb::ranking
