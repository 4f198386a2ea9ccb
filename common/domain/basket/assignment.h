#pragma once

#include "common/domain/basket/covers.h"
#include "common/domain/basket/top_up.h"

namespace pb::basket {

struct ScoredPurchase {
  Purchase purchase;
  Score score;
};

// The state of a local search: the cover chosen for each line, with running totals, so that a change is scored in
// constant time. What must be added for a minimum, or is worth adding for free shipping, is only estimated until
// finish(). One thread uses it. The model and the covers must outlive it.
class Assignment {
 public:
  explicit Assignment(const Model& model);

  // Null for a line that is not covered.
  const Cover* cover(std::size_t line) const { return covers_[line]; }
  // Returns false, and changes nothing, if there is too little stock or the cover needs one retailer too many.
  bool assign(std::size_t line, const Cover* cover);

  // Changes can be taken back to any mark since the last forget().
  std::size_t mark() const { return journal_.size(); }
  void undo_to(std::size_t mark);
  void forget() { journal_.clear(); }

  Score score() const { return score_; }
  bool is_open(std::size_t shop) const { return orders_[shop].offers > 0; }
  bool uses_retailer(std::size_t retailer) const { return open_shops_[retailer] > 0; }
  bool is_at_retailer_limit() const { return retailers_used_ >= max_retailers_; }
  void limit_retailers(std::size_t most) { max_retailers_ = most; }
  double value(std::size_t shop) const { return orders_[shop].value; }
  // What a shop costs beyond its goods.
  double overhead(std::size_t shop) const { return orders_[shop].overhead; }
  std::int64_t stock_left(std::size_t offer) const { return model_.offers[offer].most() - allotted_[offer]; }

  // The purchase with its real additions and score, or else a shop whose minimum cannot be met.
  struct Finished {
    std::optional<ScoredPurchase> plan;
    std::size_t short_shop = 0;
  };
  Finished finish(TopUp goal) const;

 private:
  struct OrderTotals {
    int offers = 0;
    std::vector<int> in_parcel;
    double value = 0;
    double overhead = 0;
    // What is known of additions: the value of the smallest, the cost of one of value, and the most that there is.
    double grain = 0;
    double cost_per_value = 1;
    double value_max = 0;
  };

  void put(std::size_t line, const Cover* cover);
  void allot(std::size_t offer, std::int64_t change);
  double estimate_overhead(const Shop& shop, const OrderTotals& order) const;

  const Model& model_;
  std::size_t max_retailers_;
  std::vector<const Cover*> covers_;
  // By offer: the sales units that lines take, and the lot that is bought for them.
  std::vector<std::int64_t> allotted_;
  std::vector<Lot> lots_;
  std::vector<OrderTotals> orders_;
  std::vector<int> open_shops_;
  std::size_t retailers_used_ = 0;
  Score score_;
  std::vector<std::pair<std::size_t, const Cover*>> journal_;
};

// Makes the purchase's buys of an offer add up to `quantity`. What is added goes to a line that is `covered`.
void raise_purchase(Purchase& purchase, const Model& model, std::size_t offer, std::int64_t quantity,
                    const std::vector<bool>& covered);

}  // namespace pb::basket
