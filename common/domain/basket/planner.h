#pragma once

#include <functional>

#include "common/domain/basket/orders.h"
#include "common/domain/basket/program.h"

namespace pb::basket {

// What the planner needs from outside, as it has no clock and starts no process itself.
struct PlannerMeans {
  // The share of the planning time that has passed. It is 1 or more once the planner must stop.
  std::function<double()> time_used;
  // Solves until that share of the time has passed, at the latest.
  std::function<Solution(const Program&, double until)> solve;
};

// The best plan, and the plans that it is compared with. They point into their problem.
struct Planned {
  struct Single {
    std::string_view retailer;
    Plan plan;
  };

  Plan best;
  // No plan covers more lines, and none that covers as many is cheaper.
  bool proven = false;
  // No plan that covers as many lines costs less, with what is assumed.
  Decimal lower_bound;
  // For the lines of the best plan.
  std::optional<Plan> cheapest_each;
  // Those that cover most lines first, and then the cheapest.
  std::vector<Single> single;
};

// A local search finds a good plan, and the solver then improves or proves it. Whatever the solver does, the result is
// a plan that the exact costing code has priced.
Planned plan_basket(const Problem& problem, const PlannerMeans& means);

}  // namespace pb::basket
