#pragma once

#include "common/domain/basket/assignment.h"
#include "common/domain/basket/program.h"

namespace pb::basket {

// States a model as an integer program, and turns a solution back into a purchase. docs/baskets.md gives the
// formulation. The model must outlive it.
class Formulation {
 public:
  enum class Goal : std::uint8_t {
    // The cost is the number of lines left out.
    kMostLines,
    // Among the plans that cover as many lines as the known one.
    kLowestCost,
  };

  Formulation(const Model& model, const ScoredPurchase& known, Goal goal);

  const Program& program() const { return program_; }
  // Nothing guarantees that it obeys the rules: a solver works to tolerances.
  Purchase purchase_of(const std::vector<double>& values) const;

 private:
  using Terms = std::vector<Program::Term>;
  static constexpr int kNoColumn = -1;

  // A run of quantities of one offer: `least` if `chosen` is 1, and `steps` steps more.
  struct Range {
    std::size_t offer = 0;
    std::int64_t least = 0;
    int chosen = kNoColumn;
    int steps = kNoColumn;
  };
  // What one line takes of an offer that several lines use: all that it needs, or `part`.
  struct Allotment {
    Use use;
    int whole = kNoColumn;
    int part = kNoColumn;
  };
  // The terms that are collected for a line's rows.
  struct LineTerms {
    Terms units;
    Terms sources;
    int left_out = kNoColumn;
  };

  int add_column(double cost, double most, double start, bool is_integer = true);
  void add_row(const Terms& terms, double least);
  int add_shop(const Shop& shop);
  void add_shipping(const Shop& shop, const std::vector<int>& parcel_used, const std::vector<int>& level_reached);
  // These return the columns that choose a range.
  Terms add_offer(std::size_t offer, double shipping_max, Terms& value);
  Range add_range(std::size_t offer, const Tier& tier, std::int64_t least, std::int64_t most, Terms& value);
  void add_allotments(std::size_t offer, const Terms& chosen, Terms quantity);
  void add_lines(const ScoredPurchase& known);
  void add_retailer_limit(const std::vector<int>& shop_used);

  const Model& model_;
  const Goal goal_;
  // The known purchase, by offer.
  std::vector<std::vector<Buy>> known_buys_;
  std::vector<std::int64_t> known_quantities_;
  Program program_;
  std::vector<LineTerms> lines_;
  std::vector<Range> ranges_;
  std::vector<Allotment> allotments_;
};

// How many lines no plan can cover, as they have too few offers.
std::size_t count_uncoverable(const Model& model);

}  // namespace pb::basket
