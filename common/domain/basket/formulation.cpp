#include "common/domain/basket/formulation.h"

#include <algorithm>
#include <cmath>

namespace pb::basket {
namespace {

double real(std::int64_t number) { return static_cast<double>(number); }

std::vector<Program::Term> negated(std::vector<Program::Term> terms, Program::Term plus) {
  for (Program::Term& term : terms) term.factor = -term.factor;
  terms.push_back(plus);
  return terms;
}

// The most steps beyond what the lines need that a cheapest plan can have. With more, the order would meet its minimum
// without some that cost more than all shipping, or reach its last threshold without one.
std::int64_t useful_steps(const Shop& shop, const ModelOffer& offer, const Tier& tier, double shipping_max) {
  const double value = std::max(tier.value_each * real(offer.step), kTolerance);
  const double cost = std::max(tier.cost_each * real(offer.step), kTolerance);
  return static_cast<std::int64_t>(
      std::min({std::ceil(shop.minimum / value) + std::floor(shipping_max / cost + kTolerance),
                std::ceil(shop.value_for(shop.thresholds.size()) / value), real(tier.most / offer.step)}));
}

bool has_whole_coins(const Model& model) {
  const auto is_whole = [&](double cost) { return std::abs(std::remainder(cost, model.minor_unit)) < 1e-9; };
  const auto tier_is_whole = [&](const Tier& tier) { return is_whole(tier.cost_each); };
  const auto parcel_is_whole = [&](const Parcel& each) { return std::ranges::all_of(each.cost_at_level, is_whole); };
  return std::ranges::all_of(model.offers,
                             [&](const ModelOffer& offer) {
                               return is_whole(offer.fee_cost) && std::ranges::all_of(offer.tiers, tier_is_whole);
                             }) &&
         std::ranges::all_of(model.shops,
                             [&](const Shop& shop) { return std::ranges::all_of(shop.parcels, parcel_is_whole); });
}

}  // namespace

std::size_t count_uncoverable(const Model& model) {
  return static_cast<std::size_t>(
      std::ranges::count_if(model.needs, [](const Need& need) { return need.uses.empty(); }));
}

Formulation::Formulation(const Model& model, const ScoredPurchase& known, Goal goal)
    : model_(model),
      goal_(goal),
      known_buys_(model.offers.size()),
      known_quantities_(model.offers.size()),
      lines_(model.needs.size()) {
  std::vector<bool> covered(model.needs.size());
  for (const Buy& buy : known.purchase) {
    known_buys_[buy.offer].push_back(buy);
    known_quantities_[buy.offer] += buy.quantity;
    covered[buy.line] = true;
  }
  const std::size_t left_out = known.score.uncovered - count_uncoverable(model);
  for (std::size_t line = 0; line < lines_.size() && left_out > 0; ++line) {
    if (model.needs[line].uses.empty()) continue;
    lines_[line].left_out = add_column(0, 1, covered[line] ? 0 : 1);
    if (goal == Goal::kMostLines) program_.columns.back().cost = 1;
  }
  std::vector<int> shop_used;
  shop_used.reserve(model.shops.size());
  for (const Shop& shop : model.shops) shop_used.push_back(add_shop(shop));
  add_lines(known);
  if (model.max_retailers) add_retailer_limit(shop_used);
  program_.known_cost = goal == Goal::kMostLines ? static_cast<double>(left_out) : known.score.cost;
  program_.least_saving = goal == Goal::kMostLines ? 0.9 : model.minor_unit * (has_whole_coins(model) ? 0.9 : 0.05);
}

int Formulation::add_column(double cost, double most, double start, bool is_integer) {
  program_.columns.push_back({goal_ == Goal::kLowestCost ? cost : 0, most, start, is_integer});
  return static_cast<int>(program_.columns.size() - 1);
}

void Formulation::add_row(const Terms& terms, double least) {
  program_.rows.push_back({least, terms.size()});
  program_.terms.insert(program_.terms.end(), terms.begin(), terms.end());
}

// Returns the column that says whether the shop gets an order.
int Formulation::add_shop(const Shop& shop) {
  std::vector<int> known_in_parcel(shop.parcels.size());
  double known_value = 0;
  for (const std::size_t offer : shop.offers) {
    known_value += model_.offers[offer].lot_of(known_quantities_[offer]).value;
    if (known_quantities_[offer] > 0) known_in_parcel[model_.offers[offer].parcel] = 1;
  }
  const bool known_used = std::ranges::count(known_in_parcel, 1) > 0;
  const int used = add_column(0, 1, known_used ? 1 : 0);

  std::vector<int> level_reached = {used};
  Terms value;
  if (shop.minimum > 0) value.push_back({used, -shop.minimum});
  for (std::size_t level = 1; level <= shop.thresholds.size() && goal_ == Goal::kLowestCost; ++level) {
    const int reached = add_column(0, 1, known_used && shop.level_at(known_value) >= level ? 1 : 0);
    add_row({{level_reached.back(), 1}, {reached, -1}}, 0);
    const double more = shop.value_for(level) - shop.value_for(level - 1);
    if (more > 0) value.push_back({reached, -more});
    level_reached.push_back(reached);
  }
  const bool value_matters = !value.empty();

  std::vector<int> parcel_used(shop.parcels.size(), used);
  if (goal_ == Goal::kLowestCost) {
    for (std::size_t parcel = 0; parcel < parcel_used.size() && parcel_used.size() > 1; ++parcel) {
      parcel_used[parcel] = add_column(0, 1, known_in_parcel[parcel]);
      add_row({{used, 1}, {parcel_used[parcel], -1}}, 0);
    }
    add_shipping(shop, parcel_used, level_reached);
  }
  const double shipping_max = shop.shipping(0, std::vector<int>(shop.parcels.size(), 1));
  for (const std::size_t offer : shop.offers)
    add_row(negated(add_offer(offer, shipping_max, value), {parcel_used[model_.offers[offer].parcel], 1}), 0);
  if (value_matters) add_row(value, 0);
  return used;
}

void Formulation::add_shipping(const Shop& shop, const std::vector<int>& parcel_used,
                               const std::vector<int>& level_reached) {
  const auto column = [&](int index) -> Program::Column& { return program_.columns[static_cast<std::size_t>(index)]; };
  if (shop.parcels.size() == 1) {
    const std::vector<double>& costs = shop.parcels.front().cost_at_level;
    for (std::size_t level = 0; level < costs.size(); ++level)
      column(level_reached[level]).cost = costs[level] - (level == 0 ? 0 : costs[level - 1]);
    return;
  }
  // A seller charges at least each parcel's cost at each level, unless the order reaches the next.
  const double charge_max = shop.shipping(0, std::vector<int>(shop.parcels.size(), 1));
  int charge = kNoColumn;
  for (std::size_t index = 0; index < shop.parcels.size(); ++index) {
    const Parcel& parcel = shop.parcels[index];
    if (index == 0 || parcel.seller != shop.parcels[index - 1].seller) charge = add_column(1, charge_max, 0, false);
    for (std::size_t level = 0; level < parcel.cost_at_level.size() && parcel.cost_at_level[level] > 0; ++level) {
      const double cost = parcel.cost_at_level[level];
      Terms terms = {{charge, 1}, {parcel_used[index], -cost}};
      if (level + 1 < level_reached.size()) terms.push_back({level_reached[level + 1], cost});
      add_row(terms, 0);
    }
  }
}

Formulation::Range Formulation::add_range(std::size_t offer, const Tier& tier, std::int64_t least, std::int64_t most,
                                          Terms& value) {
  const ModelOffer& bought = model_.offers[offer];
  const std::int64_t known = known_quantities_[offer];
  const bool is_known = known >= least && known <= most;
  const Lot lot = bought.lot_in(tier, least);
  Range range{offer, least, add_column(lot.cost, 1, is_known ? 1 : 0)};
  value.push_back({range.chosen, lot.value});
  if (const double steps = real((most - least) / bought.step); steps > 0) {
    const double step = real(bought.step);
    range.steps = add_column(tier.cost_each * step, steps, is_known ? real((known - least) / bought.step) : 0);
    value.push_back({range.steps, tier.value_each * step});
    add_row({{range.chosen, steps}, {range.steps, -1}}, 0);
  }
  return ranges_.emplace_back(range);
}

Formulation::Terms Formulation::add_offer(std::size_t offer, double shipping_max, Terms& value) {
  const ModelOffer& bought = model_.offers[offer];
  const bool is_shared = bought.uses.size() > 1;
  std::int64_t needed = 0;
  for (const Use& use : bought.uses) needed += divide_up(model_.needs[use.line].units, use.units);
  needed = round_up_to(needed, bought.step);
  const Use& use = bought.uses.front();
  LineTerms& line = lines_[use.line];
  const double share = real(use.units) / real(model_.needs[use.line].units);

  Terms chosen;
  Terms quantity;
  for (const Tier& tier : bought.tiers) {
    const std::int64_t enough = std::max(tier.least, needed);
    const std::int64_t extra = useful_steps(model_.shops[bought.shop], bought, tier, shipping_max) * bought.step;
    const std::int64_t most = std::min(tier.most, std::max(enough + extra, known_quantities_[offer]));
    if (is_shared) {
      const Range range = add_range(offer, tier, tier.least, most, value);
      chosen.push_back({range.chosen, 1});
      quantity.push_back({range.chosen, real(range.least)});
      if (range.steps != kNoColumn) quantity.push_back({range.steps, real(bought.step)});
      continue;
    }
    // Ranges that cover the line and those that do not are kept apart, which makes the relaxation far tighter.
    if (tier.least < needed) {
      const Range part = add_range(offer, tier, tier.least, std::min(tier.most, needed - bought.step), value);
      chosen.push_back({part.chosen, 1});
      line.sources.push_back({part.chosen, 1});
      line.units.push_back({part.chosen, share * real(part.least)});
      if (part.steps != kNoColumn) line.units.push_back({part.steps, share * real(bought.step)});
    }
    if (enough <= tier.most) {
      const Range whole = add_range(offer, tier, enough, most, value);
      chosen.push_back({whole.chosen, 1});
      line.sources.push_back({whole.chosen, 2});
      line.units.push_back({whole.chosen, 1});
    }
  }
  if (is_shared) add_allotments(offer, chosen, std::move(quantity));

  // Nothing is bought for a line that is left out, not even to fill an order.
  if (line.left_out != kNoColumn) {
    Terms terms = chosen;
    for (const Use& each : bought.uses) terms.push_back({lines_[each.line].left_out, 1});
    for (Program::Term& term : terms) term.factor = -1;
    add_row(terms, -static_cast<double>(bought.uses.size()));
  }
  return chosen;
}

void Formulation::add_allotments(std::size_t offer, const Terms& chosen, Terms quantity) {
  for (const Use& use : model_.offers[offer].uses) {
    LineTerms& line = lines_[use.line];
    const std::int64_t needed = divide_up(model_.needs[use.line].units, use.units);
    const auto known_buy = std::ranges::find(known_buys_[offer], use.line, &Buy::line);
    const std::int64_t known = known_buy == known_buys_[offer].end() ? 0 : known_buy->quantity;
    Allotment allotment{use, add_column(0, 1, known >= needed ? 1 : 0)};
    quantity.push_back({allotment.whole, -real(needed)});
    line.units.push_back({allotment.whole, 1});
    line.sources.push_back({allotment.whole, 2});
    Terms takes = chosen;
    takes.push_back({allotment.whole, -1});
    if (needed > 1) {
      const bool is_known = known > 0 && known < needed;
      const int takes_part = add_column(0, 1, is_known ? 1 : 0);
      allotment.part = add_column(0, real(needed - 1), is_known ? real(known) : 0);
      add_row({{takes_part, real(needed - 1)}, {allotment.part, -1}}, 0);
      quantity.push_back({allotment.part, -1});
      line.units.push_back({allotment.part, real(use.units) / real(model_.needs[use.line].units)});
      line.sources.push_back({takes_part, 1});
      takes.push_back({takes_part, -1});
    }
    add_row(takes, 0);
    allotments_.push_back(allotment);
  }
  add_row(quantity, 0);
}

void Formulation::add_lines(const ScoredPurchase& known) {
  Terms left_out;
  for (std::size_t index = 0; index < lines_.size(); ++index) {
    LineTerms& line = lines_[index];
    if (line.units.empty()) continue;
    const bool has_parts = std::ranges::count(line.sources, 1, &Program::Term::factor) > 0;
    if (line.left_out != kNoColumn) {
      line.units.push_back({line.left_out, 1});
      line.sources.push_back({line.left_out, 2});
      left_out.push_back({line.left_out, -1});
    }
    // In whole units, so that the solver's tolerance cannot pass a line that lacks one.
    const double units = has_parts ? real(model_.needs[index].units) : 1;
    for (Program::Term& term : line.units) term.factor = std::round(term.factor * units);
    add_row(line.units, units);
    if (has_parts) add_row(line.sources, 2);
  }
  if (!left_out.empty()) add_row(left_out, -static_cast<double>(known.score.uncovered - count_uncoverable(model_)));
}

void Formulation::add_retailer_limit(const std::vector<int>& shop_used) {
  std::vector<std::vector<int>> by_retailer(model_.retailer_count);
  for (std::size_t shop = 0; shop < shop_used.size(); ++shop)
    by_retailer[model_.shops[shop].retailer].push_back(shop_used[shop]);
  Terms retailers;
  for (const std::vector<int>& shops : by_retailer) {
    if (shops.size() == 1) retailers.push_back({shops.front(), -1});
    if (shops.size() < 2) continue;
    const auto is_known = [&](int shop) { return program_.columns[static_cast<std::size_t>(shop)].start > 0; };
    const int any = add_column(0, 1, std::ranges::any_of(shops, is_known) ? 1 : 0);
    for (const int shop : shops) add_row({{any, 1}, {shop, -1}}, 0);
    retailers.push_back({any, -1});
  }
  add_row(retailers, -static_cast<double>(model_.max_retailers.value()));
}

Purchase Formulation::purchase_of(const std::vector<double>& values) const {
  const auto value_of = [&](int column) -> std::int64_t {
    return column == kNoColumn ? 0 : std::llround(values.at(static_cast<std::size_t>(column)));
  };
  std::vector<bool> covered(lines_.size());
  for (std::size_t line = 0; line < lines_.size(); ++line) covered[line] = value_of(lines_[line].left_out) == 0;
  Purchase purchase;
  for (const auto& [use, whole, part] : allotments_) {
    const std::int64_t quantity = value_of(whole) * divide_up(model_.needs[use.line].units, use.units) + value_of(part);
    if (quantity > 0 && covered[use.line]) purchase.push_back({use.offer, use.line, quantity});
  }
  for (const Range& range : ranges_) {
    if (value_of(range.chosen) == 0) continue;
    const std::int64_t quantity = range.least + value_of(range.steps) * model_.offers[range.offer].step;
    raise_purchase(purchase, model_, range.offer, quantity, covered);
  }
  return purchase;
}

}  // namespace pb::basket
