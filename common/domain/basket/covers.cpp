#include "common/domain/basket/covers.h"

#include <algorithm>
#include <limits>

namespace pb::basket {
namespace {

// Only the offers that are cheapest for each unit are paired with other shops' offers.
constexpr std::size_t kPairedAcrossShopsMax = 8;
constexpr std::size_t kPairsMax = 80;
constexpr double kCannotCover = std::numeric_limits<double>::infinity();

// A quantity of one offer that gives a line some or all of its units.
struct Share {
  Use use;
  std::int64_t quantity = 0;
  double cost = 0;
  double cost_per_unit = 0;
};

Share share_of(const Model& model, const Use& use, std::int64_t quantity, std::int64_t wanted) {
  const double cost = model.offers[use.offer].cheapest_lot(quantity).cost;
  return {use, quantity, cost, cost / static_cast<double>(std::min(quantity * use.units, wanted))};
}

double cost_alone(const Model& model, const Use& use, std::int64_t wanted) {
  const ModelOffer& offer = model.offers[use.offer];
  const std::int64_t quantity = divide_up(wanted, use.units);
  return quantity <= offer.most() ? offer.cheapest_lot(quantity).cost : kCannotCover;
}

// The most of each offer that leaves a part of the line to another.
std::vector<Share> largest_parts(const Model& model, const Need& need) {
  std::vector<Share> parts;
  for (const Use& use : need.uses) {
    const ModelOffer& offer = model.offers[use.offer];
    const std::int64_t quantity = std::min(offer.most(), (need.units - 1) / use.units / offer.step * offer.step);
    if (quantity >= offer.tiers.front().least) parts.push_back(share_of(model, use, quantity, need.units));
  }
  std::ranges::stable_sort(parts, {}, &Share::cost_per_unit);
  return parts;
}

std::vector<Cover> pairs_for(const Model& model, std::size_t line) {
  const Need& need = model.needs[line];
  const std::vector<Share> parts = largest_parts(model, need);
  std::vector<Cover> pairs;
  for (std::size_t rank = 0; rank < std::min(parts.size(), kPairsMax); ++rank) {
    const Share& part = parts[rank];
    const double first_alone = cost_alone(model, part.use, need.units);
    const std::int64_t rest = need.units - part.quantity * part.use.units;
    for (const Use& other : need.uses) {
      const bool is_same_shop = model.offers[other.offer].shop == model.offers[part.use.offer].shop;
      if (other.offer == part.use.offer || (rank >= kPairedAcrossShopsMax && !is_same_shop)) continue;
      const double cost = part.cost + cost_alone(model, other, rest);
      if (cost >= first_alone || cost >= cost_alone(model, other, need.units)) continue;
      pairs.push_back(
          {{{part.use.offer, line, part.quantity}, {other.offer, line, divide_up(rest, other.units)}}, cost});
    }
  }
  std::ranges::stable_sort(pairs, {}, &Cover::cost);
  if (pairs.size() > kPairsMax) pairs.resize(kPairsMax);
  return pairs;
}

}  // namespace

std::vector<Cover> covers_of(const Model& model, std::size_t line) {
  const Need& need = model.needs[line];
  std::vector<Cover> covers;
  for (const Use& use : need.uses) {
    const double cost = cost_alone(model, use, need.units);
    if (cost != kCannotCover) covers.push_back({{{use.offer, line, divide_up(need.units, use.units)}}, cost});
  }
  std::ranges::move(pairs_for(model, line), std::back_inserter(covers));
  auto greedy = greedy_cover(model, line, [&](std::size_t offer) { return model.offers[offer].most(); });
  if (greedy && greedy->buys.size() > 1) covers.push_back(std::move(*greedy));
  // Of equal costs, the one with fewer offers stays first.
  std::ranges::stable_sort(
      covers, {}, [](const Cover& cover) { return cover.cost + kTolerance * static_cast<double>(cover.buys.size()); });
  return covers;
}

std::optional<Cover> greedy_cover(const Model& model, std::size_t line,
                                  const std::function<std::int64_t(std::size_t offer)>& available) {
  std::vector<Use> unused = model.needs[line].uses;
  std::erase_if(unused, [&](const Use& use) { return available(use.offer) <= 0; });
  Cover cover;
  for (std::int64_t rest = model.needs[line].units; rest > 0;) {
    std::optional<Share> best;
    for (const Use& use : unused) {
      const Share share = share_of(model, use, std::min(available(use.offer), divide_up(rest, use.units)), rest);
      if (!best || share.cost_per_unit < best->cost_per_unit) best = share;
    }
    if (!best) return std::nullopt;
    cover.buys.push_back({best->use.offer, line, best->quantity});
    cover.cost += best->cost;
    rest -= best->quantity * best->use.units;
    std::erase_if(unused, [&](const Use& use) { return use.offer == best->use.offer; });
  }
  return cover;
}

}  // namespace pb::basket
