#pragma once

#include <cstdint>
#include <limits>
#include <vector>

namespace pb::basket {

// A mixed-integer linear program that is to be minimised. Every column is at least zero.
struct Program {
  static constexpr double kUnbounded = std::numeric_limits<double>::max();

  struct Column {
    double cost = 0;
    // It must be finite, or CBC may abort.
    double most = 1;
    // Its value in the known solution.
    double start = 0;
    bool is_integer = true;
  };
  struct Term {
    int column = 0;
    double factor = 0;
  };
  // The sum of its terms must be at least `least`.
  struct Row {
    double least = 0;
    std::size_t term_count = 0;
  };

  std::vector<Column> columns;
  std::vector<Row> rows;
  // One row's after another.
  std::vector<Term> terms;
  // The cost of the known solution. No worse one is wanted.
  double known_cost = 0;
  // A solution counts as better only if it saves at least this.
  double least_saving = 0;
};

// What a solver found out before it ended or was stopped.
struct Solution {
  // By column. Empty if it found none.
  std::vector<double> values;
  // No solution costs less.
  double bound = 0;
  // There is none better than these values or the known solution.
  bool proven = false;
};

}  // namespace pb::basket
