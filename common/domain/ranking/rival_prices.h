#pragma once

#include <span>
#include <unordered_map>

#include "common/domain/ranking/entry.h"

namespace pb::ranking {

// What other retailers ask for an offer's product. It finds prices that are too low to be believed, and settles those
// that were guessed. A guessed price is no evidence. Each question takes a bounded time, however many offers there are.
class RivalPrices {
 public:
  // The entries must be converted and grouped into products, and outlive this. One retailer's must lie together.
  // With `one_product`, all matches are rivals unless a barcode or size tells them apart.
  RivalPrices(std::span<const Entry> entries, bool one_product);

  // These take a matching entry that has a total.
  bool is_suspect(const Entry& entry) const;
  // Whether the rivals' prices are nearer to a thousandth of its price than to the price itself.
  bool favour_a_thousandth(const Entry& entry) const;

 private:
  // For the goods alone, in the result's currency.
  struct Asking {
    const Entry* entry = nullptr;
    double per_piece = 0;
    double per_order = 0;
  };
  struct Usual {
    std::size_t retailers = 0;
    double per_piece = 0;
    double per_order = 0;
  };

  static Asking asking_of(const Entry& entry);
  Usual usual_for(const Entry& entry) const;

  // By product and condition: the least that each retailer asks.
  std::unordered_map<std::size_t, std::vector<Asking>> by_product_;
  // With `one_product`, by condition: each retailer's cheapest products.
  std::unordered_map<Condition, std::vector<std::vector<Asking>>> by_retailer_;
  double dearest_per_piece_ = 0;
};

}  // namespace pb::ranking
