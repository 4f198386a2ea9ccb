#pragma once

#include "common/domain/basket/planner.h"
#include "services/lib/basket/cbc.h"
#include "tests/unit/support/searches.h"

namespace pb::basket {

inline Offer part(const std::string& mpn, std::string_view price) {
  return {.id = mpn, .title = "Part " + mpn, .mpn = mpn, .currency = kEuro, .price = dec(price), .stock = 1000};
}

inline ListLine line_for(const std::string& mpn, std::int64_t quantity = 1) {
  return {.wanted = {.mpn = mpn}, .quantity = quantity};
}

inline Solution solve_here(const Program& program, double /*until*/) {
  Solution all;
  solve_with_cbc(program, 60s, [&](const Solution& report) {
    all = {report.values.empty() ? all.values : report.values, report.bound, report.proven};
  });
  return all;
}

// A list that is searched for at retailers named "a", "b" and so on, which reply with all that they have, and planned.
class PlannedList {
 public:
  struct Options {
    std::optional<std::size_t> max_retailers;
    Rates rates;
    search::Parameters::Pairs settings;
    std::function<Solution(const Program&, double)> solve = solve_here;
    double time_used = 0;
  };

  PlannedList(std::vector<ListLine> lines, const std::vector<RetailerReply>& retailers)
      : PlannedList(std::move(lines), retailers, Options{}) {}
  PlannedList(std::vector<ListLine> lines, const std::vector<RetailerReply>& retailers, Options options)
      : lines_(std::move(lines)), options_(std::move(options)), found_(lines_.size()) {
    for (std::size_t index = 0; index < lines_.size(); ++index) {
      const ListLine& line = lines_[index];
      for (std::size_t product = 0; product <= line.alternates.size(); ++product) {
        const Wanted& wanted = product == 0 ? line.wanted : line.alternates[product - 1];
        search::Parameters::Pairs pairs = options_.settings;
        pairs.insert(pairs.end(), {{"q", wanted.q}, {"mpn", wanted.mpn}});
        search::SearchResult result = search::result_of(pairs, retailers, options_.rates);
        found_[index].push_back({product, result.options.buyer(), std::move(result.ranking)});
      }
    }
    market = open_market(lines_, found_, found_.front().front().buyer, options_.rates);
    problem = state_problem(market, options_.max_retailers);
    planned = plan_basket(problem, {[&] { return options_.time_used; }, options_.solve});
  }
  PlannedList(const PlannedList&) = delete;
  PlannedList& operator=(const PlannedList&) = delete;

  // "a: 2 x QX100 for 0 (break)"
  std::vector<std::string> items() const {
    std::vector<std::string> all;
    for (const PlannedOrder& order : planned.best.orders) {
      for (const OrderItem& item : order.items) {
        all.push_back(cat(order.shop->retailer, ": ", item.quantity, " x ", item.entry->offer->id, " for ", item.line,
                          item.extra_for ? cat(" (", ranking::kExtraForNames[*item.extra_for], ')') : ""));
      }
    }
    return all;
  }
  const Decimal& total() const { return planned.best.total; }

  Market market;
  Problem problem;
  Planned planned;

 private:
  std::vector<ListLine> lines_;
  Options options_;
  std::vector<std::vector<Found>> found_;
};

}  // namespace pb::basket
