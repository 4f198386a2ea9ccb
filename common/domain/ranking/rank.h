#pragma once

#include "common/domain/ranking/entry.h"

namespace pb::ranking {

// Every offer of one search, in order and uncut. It owns all that its entries point to, so it can be moved but not
// copied.
struct Ranking {
  Currency currency = kUsDollar;
  CostBasis basis;
  // The unit that `sort=measure_price` compares: the one asked for, else the commonest of `offers`.
  std::optional<MeasureUnit> measure;
  // The winner first.
  std::vector<const Entry*> offers;
  // Those nearest to winning first.
  std::vector<const Entry*> others;
  // How many products `offers` has. They have the numbers from 1 up to this.
  std::size_t product_count = 0;
  // The query means one product, so all matches are rivals.
  bool one_product = false;
  // The currencies of the offers that might have won if they could be converted.
  std::vector<Currency> unconverted;

  struct Storage {
    JudgedReplies replies;
    std::shared_ptr<const Rates> rates;
    std::vector<Entry> entries;
    // Offers whose guessed prices were read again.
    std::vector<std::unique_ptr<Offer>> corrected;
  };
  std::unique_ptr<Storage> storage;
};

// Takes near-linear time. The order of the replies, and of the offers in each, does not matter.
Ranking rank(JudgedReplies replies, const Query& query, const matching::Matcher& matcher, const BuyerOptions& buyer,
             std::shared_ptr<const Rates> rates);

}  // namespace pb::ranking
