#include "common/domain/basket/top_up.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace pb::basket {
namespace {

// How many offers are tried as the bulk of what is added, with another to finish.
constexpr std::size_t kBulkOffersMax = 12;

// An order that is being raised to some value.
class GrowingOrder {
 public:
  GrowingOrder(const Model& model, const Shop& shop, std::vector<std::int64_t> quantities)
      : model_(&model), shop_(&shop), quantities_(std::move(quantities)), in_parcel_(shop.parcels.size()) {
    for (std::size_t at = 0; at < quantities_.size(); ++at) {
      if (quantities_[at] > 0) set(at, std::exchange(quantities_[at], 0));
    }
  }

  bool reaches(double target) const { return value_ >= target - kTolerance; }
  double cost() const { return goods_ + shop_->shipping(shop_->level_at(value_), in_parcel_); }
  double goods() const { return goods_; }
  double value() const { return value_; }
  ShopOrder finished() const { return {quantities_, cost()}; }

  // Raises the one offer that reaches the target most cheaply. Returns false if none does.
  bool finish(double target, std::span<const std::size_t> usable) {
    std::optional<std::pair<std::size_t, std::int64_t>> best;
    double best_cost = 0;
    for (const std::size_t at : usable) {
      const std::int64_t before = quantities_[at];
      for (const Tier& tier : offer(at).tiers) {
        const std::int64_t quantity = quantity_to_reach(target, at, tier);
        if (quantity <= before || quantity > tier.most) continue;
        set(at, quantity);
        // More of what is bought anyway goes before another product.
        const double tried = cost() + (before == 0 ? kTolerance : 0);
        set(at, before);
        if (best && tried >= best_cost) continue;
        best = {at, quantity};
        best_cost = tried;
      }
    }
    if (best) set(best->first, best->second);
    return best.has_value();
  }

  // Raises an offer as far as it stays short of the target. Returns false if that adds nothing.
  bool approach(double target, std::size_t at) {
    const Lot before = offer(at).lot_of(quantities_[at]);
    Lot best = before;
    for (const Tier& tier : offer(at).tiers) {
      const std::int64_t quantity = std::min(quantity_to_reach(target, at, tier) - offer(at).step, tier.most);
      if (quantity < tier.least || quantity <= before.quantity) continue;
      if (const Lot lot = offer(at).lot_in(tier, quantity); lot.value > best.value) best = lot;
    }
    set(at, best.quantity);
    return best.quantity != before.quantity;
  }

  // What the smallest addition of an offer is worth.
  double grain(std::size_t at) const {
    const Tier& first = offer(at).tiers.front();
    return first.value_each * static_cast<double>(quantities_[at] > 0 ? offer(at).step : first.least);
  }

 private:
  const ModelOffer& offer(std::size_t at) const { return model_->offers[shop_->offers[at]]; }

  // It may lie beyond the tier.
  std::int64_t quantity_to_reach(double target, std::size_t at, const Tier& tier) const {
    const double lacking = target - kTolerance - value_ + offer(at).lot_of(quantities_[at]).value - offer(at).fee_value;
    const double quantity = std::ceil(lacking / std::max(tier.value_each, kTolerance));
    const double bounded = std::clamp(quantity, static_cast<double>(tier.least), static_cast<double>(tier.most + 1));
    return round_up_to(static_cast<std::int64_t>(bounded), offer(at).step);
  }

  void set(std::size_t at, std::int64_t quantity) {
    const Lot before = offer(at).lot_of(quantities_[at]);
    const Lot after = offer(at).lot_of(quantity);
    goods_ += after.cost - before.cost;
    value_ += after.value - before.value;
    in_parcel_[offer(at).parcel] += (quantity > 0 ? 1 : 0) - (before.quantity > 0 ? 1 : 0);
    quantities_[at] = quantity;
  }

  const Model* model_;
  const Shop* shop_;
  std::vector<std::int64_t> quantities_;
  std::vector<int> in_parcel_;
  double goods_ = 0;
  double value_ = 0;
};

// `usable` is sorted by grain.
std::optional<GrowingOrder> raised_to(double target, const GrowingOrder& start, std::span<const std::size_t> usable) {
  std::optional<GrowingOrder> best;
  const auto finish = [&](GrowingOrder order) {
    if (order.finish(target, usable) && (!best || order.cost() < best->cost() - kTolerance)) best = std::move(order);
  };
  finish(start);
  for (const std::size_t at : usable.first(std::min(usable.size(), kBulkOffersMax))) {
    if (GrowingOrder order = start; order.approach(target, at)) finish(std::move(order));
  }
  // Where stock is short, it takes several offers.
  GrowingOrder order = start;
  for (std::size_t next = 0; !best && next < usable.size(); ++next) {
    if (order.approach(target, usable[next])) finish(order);
  }
  return best;
}

}  // namespace

std::optional<ShopOrder> top_up(const Model& model, const Shop& shop, std::vector<std::int64_t> quantities,
                                const std::vector<bool>& covered, TopUp goal) {
  const GrowingOrder start(model, shop, std::move(quantities));
  std::optional<GrowingOrder> best;
  if (start.reaches(shop.minimum)) best = start;
  std::vector<std::size_t> usable;
  const std::size_t last_level = goal == TopUp::kToMinimum ? 0 : shop.thresholds.size();
  for (std::size_t level = 0; level <= last_level; ++level) {
    const double target = shop.value_for(level);
    if (start.reaches(target)) continue;
    // Rates of tax differ, so this estimate errs on the low side.
    const double least_added = 0.7 * (target - start.value()) * start.goods() / std::max(start.value(), kTolerance);
    if (best && start.goods() + least_added >= best->cost()) break;
    if (usable.empty()) {
      for (std::size_t at = 0; at < shop.offers.size(); ++at) {
        const std::vector<Use>& uses = model.offers[shop.offers[at]].uses;
        if (std::ranges::any_of(uses, [&](const Use& use) { return covered[use.line]; })) usable.push_back(at);
      }
      std::ranges::stable_sort(usable, {}, [&](std::size_t at) { return start.grain(at); });
    }
    auto raised = raised_to(target, start, usable);
    if (raised && (!best || raised->cost() < best->cost() - kTolerance)) best = std::move(raised);
  }
  return best ? std::optional(best->finished()) : std::nullopt;
}

}  // namespace pb::basket
