#pragma once

#include "common/domain/ranking/rank.h"

namespace pb::ranking {

// Finds prices that are too far below those of other retailers to be believed.
class Suspicion {
 public:
  // One retailer's entries must lie together. They must outlive this.
  Suspicion(std::span<const Entry> entries, bool one_product);

  bool falls_on(const Entry& entry) const;

 private:
  struct Asking {
    const Appraisal* appraisal;
    // For the goods alone, in the search's currency.
    double per_unit;
    double per_order;
  };
  static Asking asking(const Entry& entry);

  std::vector<Asking> askings_;
  bool one_product_;
  double dearest_per_unit_ = 0;
};

}  // namespace pb::ranking
