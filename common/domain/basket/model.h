#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

// The planning problem as plain numbers. Its amounts are binary floats, so they only steer the search: every plan is
// priced again exactly. Costs are in the result's currency and include what is assumed. Values, which count towards
// thresholds and minimums, are in the shop's currency. Quantities count sales units.
namespace pb::basket {

// Amounts that differ by less are equal.
inline constexpr double kTolerance = 1e-7;

inline std::int64_t divide_up(std::int64_t amount, std::int64_t by) { return (amount + by - 1) / by; }
inline std::int64_t round_up_to(std::int64_t amount, std::int64_t step) { return divide_up(amount, step) * step; }

// The quantities of an offer that have one price. Both ends can be ordered.
struct Tier {
  std::int64_t least = 1;
  std::int64_t most = 1;
  double cost_each = 0;
  double value_each = 0;
};

// A quantity of an offer that can be ordered.
struct Lot {
  std::int64_t quantity = 0;
  double cost = 0;
  double value = 0;
};

// One sales unit of the offer gives the line so many of its units.
struct Use {
  std::size_t offer = 0;
  std::size_t line = 0;
  std::int64_t units = 1;
};

struct ModelOffer {
  std::size_t shop = 0;
  // An index into the shop's parcels.
  std::size_t parcel = 0;
  std::int64_t step = 1;
  // By rising quantity, and never empty.
  std::vector<Tier> tiers;
  double fee_cost = 0;
  double fee_value = 0;
  std::vector<Use> uses;

  std::int64_t most() const { return tiers.back().most; }
  Lot lot_in(const Tier& tier, std::int64_t quantity) const;
  // The quantity must be zero, or one that can be ordered.
  Lot lot_of(std::int64_t quantity) const;
  // The cheapest lot of at least `needed`, which must not exceed most().
  Lot cheapest_lot(std::int64_t needed) const;
};

// What shipping costs for those offers of one seller that have the same rates.
struct Parcel {
  std::size_t seller = 0;
  // By the number of thresholds that the order reaches. It never rises.
  std::vector<double> cost_at_level;
};

// Where one order goes: a retailer, for its offers in one currency.
struct Shop {
  std::size_t retailer = 0;
  double minimum = 0;
  // The order values from which some shipping costs less, rising.
  std::vector<double> thresholds;
  // One seller's lie together.
  std::vector<Parcel> parcels;
  std::vector<std::size_t> offers;

  std::size_t level_at(double value) const;
  // The least value of an allowed order at that level.
  double value_for(std::size_t level) const;
  // `offers_in_parcel` counts the offers bought. Each seller charges for its dearest parcel.
  double shipping(std::size_t level, std::span<const int> offers_in_parcel) const;
};

// What a line asks for. It has no uses if all offers together cannot cover it.
struct Need {
  std::int64_t units = 1;
  std::vector<Use> uses;
};

struct Model {
  std::vector<Need> needs;
  std::vector<ModelOffer> offers;
  std::vector<Shop> shops;
  std::size_t retailer_count = 0;
  std::optional<std::size_t> max_retailers;
  // The smallest coin of the result's currency.
  double minor_unit = 0.01;
};

// So many sales units of an offer, bought for a line.
struct Buy {
  std::size_t offer = 0;
  std::size_t line = 0;
  std::int64_t quantity = 0;
};

using Purchase = std::vector<Buy>;

// Plans are compared by this: more lines covered, and then a lower cost.
struct Score {
  std::size_t uncovered = 0;
  double cost = 0;

  bool beats(const Score& other) const {
    return uncovered != other.uncovered ? uncovered < other.uncovered : cost < other.cost - kTolerance;
  }
};

}  // namespace pb::basket
