#include "common/domain/basket/planner.h"

#include <cmath>
#include <set>

#include "common/domain/basket/formulation.h"
#include "common/domain/basket/local_search.h"

namespace pb::basket {
namespace {

// The shares of the planning time by which each step ends.
constexpr double kLocalSearchUntil = 0.3;
constexpr double kCoveringUntil = 0.6;

// The least that the goods can cost. It is the bound where the solver gives none.
double least_goods(const Model& model, std::size_t lines_covered) {
  std::vector<double> costs;
  for (const Need& need : model.needs) {
    double least = Program::kUnbounded;
    for (const Use& use : need.uses) {
      for (const Tier& tier : model.offers[use.offer].tiers)
        least = std::min(least, tier.cost_each / static_cast<double>(use.units));
    }
    if (!need.uses.empty()) costs.push_back(least * static_cast<double>(need.units));
  }
  std::ranges::sort(costs);
  double sum = 0;
  for (std::size_t i = 0; i < lines_covered; ++i) sum += costs[i];
  return sum;
}

class Planner {
 public:
  Planner(const Problem& problem, const PlannerMeans& means)
      : problem_(problem), model_(problem.model), means_(means), search_(problem.model) {}

  Planned run() {
    planned_.best = price_purchase(problem_, {}).value();
    add_single_retailers();
    consider(search_.best_plan([&] { return means_.time_used() >= kLocalSearchUntil; }).purchase);
    const bool covers_most = cover_most_lines();
    const double bound = lower_cost(covers_most);
    if (auto each = search_.cheapest_for_each(planned_.best.covered)) {
      planned_.cheapest_each = consider(std::move(each->purchase));
      if (planned_.cheapest_each && planned_.cheapest_each->covered != planned_.best.covered)
        planned_.cheapest_each.reset();
    }
    const Decimal cost = planned_.best.total + planned_.best.assumed;
    const double coins = std::min(std::floor(bound / model_.minor_unit + kTolerance), 1e18);
    const Decimal in_coins = Decimal(static_cast<std::int64_t>(coins)).shifted(problem_.market->currency.digits());
    planned_.lower_bound = planned_.proven ? cost : std::min(in_coins, cost);
    return std::move(planned_);
  }

 private:
  // Prices a purchase, and keeps it if it is the best so far.
  std::optional<Plan> consider(Purchase purchase) {
    auto plan = price_purchase(problem_, std::move(purchase));
    if (!plan) return plan;
    std::set<std::string_view> retailers;
    for (const PlannedOrder& order : plan->orders) retailers.insert(order.shop->retailer);
    if (retailers.size() <= model_.max_retailers.value_or(SIZE_MAX) && plan->score().beats(planned_.best.score()))
      planned_.best = *plan;
    return plan;
  }

  void add_single_retailers() {
    for (std::size_t retailer = 0; retailer < model_.retailer_count && means_.time_used() < 1; ++retailer) {
      auto plan = consider(search_.only_from(retailer).purchase);
      if (plan && !plan->orders.empty()) planned_.single.push_back({problem_.retailers[retailer], std::move(*plan)});
    }
    std::ranges::sort(planned_.single, {}, [](const Planned::Single& each) {
      const Score score = each.plan.score();
      return std::tuple(score.uncovered, score.cost, each.retailer);
    });
  }

  // Each order is rounded once, so a plan's exact cost and its cost in the model differ by up to this.
  double rounding() const {
    double amounts = 0;
    for (const PlannedOrder& order : planned_.best.orders) amounts += order.assumed_tax.is_zero() ? 1 : 2;
    return amounts * model_.minor_unit / 2 + kTolerance;
  }

  // Returns what the solver says, with `proven` only if the exact costing agrees with its plan.
  Solution solve(Formulation::Goal goal, double until) {
    if (means_.time_used() >= until) return {};
    ScoredPurchase known{planned_.best.purchase, planned_.best.score()};
    known.score.cost = model_cost(known.purchase);
    const Formulation formulation(model_, known, goal);
    const Program& program = formulation.program();
    Solution solution = means_.solve(program, until);
    if (solution.values.size() != program.columns.size()) return solution;
    double claimed = 0;
    for (std::size_t i = 0; i < program.columns.size(); ++i) claimed += program.columns[i].cost * solution.values[i];
    consider(formulation.purchase_of(solution.values));
    const Score reached = planned_.best.score();
    const double excess = goal == Formulation::Goal::kMostLines
                              ? static_cast<double>(reached.uncovered - count_uncoverable(model_)) - claimed - 0.5
                              : reached.cost - claimed - rounding();
    solution.proven = solution.proven && excess <= 0;
    return solution;
  }

  double model_cost(const Purchase& purchase) const {
    std::vector<std::int64_t> quantities(model_.offers.size());
    for (const Buy& buy : purchase) quantities[buy.offer] += buy.quantity;
    double cost = 0;
    for (const Shop& shop : model_.shops) {
      std::vector<int> in_parcel(shop.parcels.size());
      double value = 0;
      for (const std::size_t offer : shop.offers) {
        const Lot lot = model_.offers[offer].lot_of(quantities[offer]);
        cost += lot.cost;
        value += lot.value;
        if (lot.quantity > 0) ++in_parcel[model_.offers[offer].parcel];
      }
      cost += shop.shipping(shop.level_at(value), in_parcel);
    }
    return cost;
  }

  // Returns whether no plan can cover more.
  bool cover_most_lines() {
    const auto covers_all = [&] { return planned_.best.score().uncovered == count_uncoverable(model_); };
    return covers_all() || solve(Formulation::Goal::kMostLines, kCoveringUntil).proven || covers_all();
  }

  // Returns a lower bound.
  double lower_cost(bool covers_most) {
    const Solution solution =
        planned_.best.orders.empty() ? Solution{.proven = true} : solve(Formulation::Goal::kLowestCost, 1);
    planned_.proven = covers_most && solution.proven;
    return std::max(solution.bound, least_goods(model_, model_.needs.size() - planned_.best.score().uncovered));
  }

  const Problem& problem_;
  const Model& model_;
  const PlannerMeans& means_;
  LocalSearch search_;
  Planned planned_;
};

}  // namespace

Planned plan_basket(const Problem& problem, const PlannerMeans& means) { return Planner(problem, means).run(); }

}  // namespace pb::basket
