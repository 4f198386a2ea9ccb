#include "common/domain/basket/assignment.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace pb::basket {

Assignment::Assignment(const Model& model)
    : model_(model),
      max_retailers_(model.max_retailers.value_or(SIZE_MAX)),
      covers_(model.needs.size()),
      allotted_(model.offers.size()),
      lots_(model.offers.size()),
      open_shops_(model.retailer_count),
      score_{.uncovered = model.needs.size()} {
  for (const Shop& shop : model.shops) {
    OrderTotals order{.in_parcel = std::vector<int>(shop.parcels.size()), .grain = std::numeric_limits<double>::max()};
    for (const std::size_t index : shop.offers) {
      const ModelOffer& offer = model.offers[index];
      double most = 0;
      for (const Tier& tier : offer.tiers) most = std::max(most, offer.lot_in(tier, tier.most).value);
      order.value_max += most;
      const Lot least = offer.lot_of(offer.tiers.front().least);
      if (least.value >= order.grain || least.value <= 0) continue;
      order.grain = least.value;
      order.cost_per_value = least.cost / least.value;
    }
    orders_.push_back(std::move(order));
  }
}

bool Assignment::assign(std::size_t line, const Cover* cover) {
  const Cover* const before = covers_[line];
  if (cover != nullptr) {
    for (const Buy& buy : cover->buys) {
      std::int64_t left = stock_left(buy.offer);
      if (left < buy.quantity && before != nullptr) {
        for (const Buy& own : before->buys) left += own.offer == buy.offer ? own.quantity : 0;
      }
      if (left < buy.quantity) return false;
    }
  }
  put(line, cover);
  if (retailers_used_ > max_retailers_) {
    put(line, before);
    return false;
  }
  journal_.emplace_back(line, before);
  return true;
}

void Assignment::undo_to(std::size_t mark) {
  for (; journal_.size() > mark; journal_.pop_back()) put(journal_.back().first, journal_.back().second);
}

void Assignment::put(std::size_t line, const Cover* cover) {
  if (const Cover* const before = std::exchange(covers_[line], cover)) {
    for (const Buy& buy : before->buys) allot(buy.offer, -buy.quantity);
    ++score_.uncovered;
  }
  if (cover == nullptr) return;
  for (const Buy& buy : cover->buys) allot(buy.offer, buy.quantity);
  --score_.uncovered;
}

void Assignment::allot(std::size_t offer, std::int64_t change) {
  const ModelOffer& changed = model_.offers[offer];
  const Shop& shop = model_.shops[changed.shop];
  OrderTotals& order = orders_[changed.shop];
  allotted_[offer] += change;
  const Lot after = changed.cheapest_lot(allotted_[offer]);
  const Lot before = std::exchange(lots_[offer], after);
  order.value += after.value - before.value;
  if (before.quantity == 0) {
    ++order.in_parcel[changed.parcel];
    if (order.offers++ == 0 && open_shops_[shop.retailer]++ == 0) ++retailers_used_;
  } else if (after.quantity == 0) {
    --order.in_parcel[changed.parcel];
    if (--order.offers == 0 && --open_shops_[shop.retailer] == 0) --retailers_used_;
    if (order.offers == 0) order.value = 0;
  }
  const double overhead = order.offers == 0 ? 0 : estimate_overhead(shop, order);
  score_.cost += after.cost - before.cost + overhead - std::exchange(order.overhead, overhead);
}

double Assignment::estimate_overhead(const Shop& shop, const OrderTotals& order) const {
  double least = std::numeric_limits<double>::max();
  for (std::size_t level = 0; level <= shop.thresholds.size(); ++level) {
    const double target = shop.value_for(level) - kTolerance;
    if (level > 0 && target > order.value_max) break;
    const double added = target > order.value ? std::ceil((target - order.value) / order.grain) * order.grain : 0;
    least = std::min(least, added * order.cost_per_value + shop.shipping(level, order.in_parcel));
  }
  return least;
}

Assignment::Finished Assignment::finish(TopUp goal) const {
  ScoredPurchase plan{.score = {.uncovered = score_.uncovered}};
  std::vector<bool> covered(covers_.size());
  for (std::size_t line = 0; line < covers_.size(); ++line) {
    covered[line] = covers_[line] != nullptr;
    if (covered[line]) std::ranges::copy(covers_[line]->buys, std::back_inserter(plan.purchase));
  }
  for (std::size_t index = 0; index < orders_.size(); ++index) {
    if (!is_open(index)) continue;
    const Shop& shop = model_.shops[index];
    std::vector<std::int64_t> quantities;
    quantities.reserve(shop.offers.size());
    for (const std::size_t offer : shop.offers) quantities.push_back(lots_[offer].quantity);
    const std::optional<ShopOrder> order = top_up(model_, shop, std::move(quantities), covered, goal);
    if (!order) return {.short_shop = index};
    plan.score.cost += order->cost;
    for (std::size_t at = 0; at < shop.offers.size(); ++at) {
      if (order->quantities[at] > allotted_[shop.offers[at]])
        raise_purchase(plan.purchase, model_, shop.offers[at], order->quantities[at], covered);
    }
  }
  return {std::move(plan)};
}

void raise_purchase(Purchase& purchase, const Model& model, std::size_t offer, std::int64_t quantity,
                    const std::vector<bool>& covered) {
  Buy* last = nullptr;
  for (Buy& buy : purchase) {
    if (buy.offer != offer) continue;
    quantity -= buy.quantity;
    last = &buy;
  }
  if (last != nullptr) {
    last->quantity += quantity;
    return;
  }
  const std::vector<Use>& uses = model.offers[offer].uses;
  const auto use = std::ranges::find_if(uses, [&](const Use& each) { return covered[each.line]; });
  if (use != uses.end()) purchase.push_back({offer, use->line, quantity});
}

}  // namespace pb::basket
