#pragma once

#include <deque>
#include <functional>
#include <random>

#include "common/domain/basket/assignment.h"

namespace pb::basket {

// Finds a good plan quickly. It moves single lines, and opens, fills or closes whole shops, for as long as that helps.
// Then it disturbs the plan at random and repairs it, again and again. Its seed is fixed, so the same model gives the
// same plans. One thread uses it, and the model must outlive it.
class LocalSearch {
 public:
  using ShouldStop = std::function<bool()>;

  explicit LocalSearch(const Model& model);

  // It gives a plan even if it has to stop at once.
  ScoredPurchase best_plan(const ShouldStop& should_stop);

  // The plans that a buyer would make by hand. The first takes the cheapest goods for each of `lines`, at any number of
  // retailers, and is nothing if that leaves a minimum unmet.
  std::optional<ScoredPurchase> cheapest_for_each(const std::vector<bool>& lines);
  ScoredPurchase only_from(std::size_t retailer);

 private:
  // A line that a shop has a part in, and its cheapest cover that does so.
  struct Stocked {
    std::size_t line = 0;
    const Cover* cover = nullptr;
  };

  void reset(bool allowed);
  void start();
  void choose_first_retailers();
  bool improve_line(std::size_t line);
  void cover_greedily(std::size_t line);
  void improve_lines();
  void improve_shops(const ShouldStop& should_stop, bool only_with_overhead);
  void close(std::size_t shop);
  void open(std::size_t shop, bool to_next_threshold);
  void fill(std::size_t shop);
  void disturb();
  ScoredPurchase finish();

  bool is_allowed(const Cover& cover) const;
  bool buys_at(const Cover* cover, std::size_t shop) const;
  double overhead_of(const Cover& cover) const;
  std::size_t random_below(std::size_t count) { return random_() % count; }

  const Model& model_;
  // By line.
  std::vector<std::vector<Cover>> covers_;
  // Covers that were made for the stock and shops of one moment.
  std::deque<Cover> made_covers_;
  // By shop.
  std::vector<std::vector<Stocked>> stocked_;
  std::vector<char> allowed_;
  // By line: it has an offer that another line has too, so a cover's own cost tells little.
  std::vector<char> shares_offers_;
  Assignment state_;
  std::mt19937_64 random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp)
};

}  // namespace pb::basket
