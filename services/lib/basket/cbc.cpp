#include "services/lib/basket/cbc.h"

#include <CbcEventHandler.hpp>
#include <CbcModel.hpp>
#include <CbcSolver.hpp>
#include <CoinPackedMatrix.hpp>
#include <OsiClpSolverInterface.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

// This replaces the shared library's function, which CBC 2.10.8 calls before it branches. That one only tunes a bound,
// and without preprocessing it fails an assertion on some small programs. Preprocessing is no way
// out, since with it CBC misses the best plan of some lists in the brute-force test.
void OsiClpSolverInterface::computeLargestAway() {}

namespace pb::basket {
namespace {

// A larger program is first solved for just so many of its most promising columns.
constexpr std::size_t kCoreColumnsPerUsed = 4;
constexpr std::size_t kCoreColumnsMin = 1500;
constexpr double kReducedCostSlack = 1e-6;

void load(OsiClpSolverInterface& solver, const Program& program) {
  std::vector<double> factors;
  std::vector<int> columns;
  for (const Program::Term& term : program.terms) {
    factors.push_back(term.factor);
    columns.push_back(term.column);
  }
  std::vector<CoinBigIndex> starts = {0};
  std::vector<double> least;
  for (const Program::Row& row : program.rows) {
    starts.push_back(starts.back() + static_cast<CoinBigIndex>(row.term_count));
    least.push_back(row.least);
  }
  std::vector<double> costs;
  std::vector<double> most;
  for (const Program::Column& column : program.columns) {
    costs.push_back(column.cost);
    most.push_back(column.most);
  }
  const CoinPackedMatrix matrix(false, static_cast<int>(costs.size()), static_cast<int>(least.size()), starts.back(),
                                factors.data(), columns.data(), starts.data(), nullptr);
  solver.messageHandler()->setLogLevel(0);
  solver.getModelPtr()->setLogLevel(0);
  solver.loadProblem(matrix, nullptr, most.data(), costs.data(), least.data(), nullptr);
  for (std::size_t i = 0; i < program.columns.size(); ++i) {
    if (program.columns[i].is_integer) solver.setInteger(static_cast<int>(i));
  }
}

// Passes on what CBC finds while it runs, as it may be killed before it returns.
class Listener final : public CbcEventHandler {
 public:
  using Hear = std::function<void(const CbcModel&)>;

  explicit Listener(Hear hear) : hear_(std::move(hear)) {}

  CbcEventHandler* clone() const override { return new Listener(*this); }  // NOLINT(*-owning-memory): CBC owns it.
  using CbcEventHandler::event;
  CbcAction event(CbcEvent happened) override {
    // Its heuristics search smaller models of their own.
    if (model_->parentModel() == nullptr && (happened == node || happened == solution || happened == heuristicSolution))
      hear_(*model_);
    return noAction;
  }

 private:
  Hear hear_;
};

class CbcRun {
 public:
  CbcRun(const Program& program, Duration time, const std::function<void(const Solution&)>& report)
      : program_(program), end_(Clock::now() + time), report_(report), best_cost_(program.known_cost) {
    for (const Program::Column& column : program.columns) best_.push_back(column.start);
    load(relaxation_, program);
  }

  void run() {
    relaxation_.initialSolve();
    if (!relaxation_.isProvenOptimal()) return;
    raise_bound(relaxation_.getObjValue());
    std::size_t core_size = std::max(kCoreColumnsMin, kCoreColumnsPerUsed * used_column_count());
    while (!is_proven() && Clock::now() < end_) {
      std::vector<int> columns = columns_that_may_help();
      const bool is_whole = columns.size() < core_size * 3 / 2;
      if (!is_whole) columns.resize(core_size);
      const bool is_solved = branch(std::move(columns), is_whole, (end_ - Clock::now()) / (is_whole ? 1 : 2));
      if (is_whole && is_solved) raise_bound(best_cost_);
      if (is_whole) break;
      core_size *= 2;
    }
    report_({.bound = bound_, .proven = is_proven()});
  }

 private:
  bool is_proven() const { return bound_ > best_cost_ - program_.least_saving; }

  void raise_bound(double bound) {
    bound = std::min(bound, best_cost_);
    if (bound <= bound_ + program_.least_saving / 10) return;
    bound_ = bound;
    report_({.bound = bound_});
  }

  std::size_t used_column_count() const {
    return static_cast<std::size_t>(std::ranges::count_if(best_, [](double value) { return value > 0.5; }));
  }

  // A column whose reduced cost exceeds the gap is zero in every better solution. The most promising come first.
  std::vector<int> columns_that_may_help() const {
    const double gap = best_cost_ - relaxation_.getObjValue() + kReducedCostSlack;
    const auto price = [&](int column) {
      const auto index = static_cast<std::size_t>(column);
      const bool is_kept = best_[index] > 0.5 || !program_.columns[index].is_integer;
      return is_kept ? -Program::kUnbounded : relaxation_.getReducedCost()[column];
    };
    std::vector<int> columns(program_.columns.size());
    std::iota(columns.begin(), columns.end(), 0);
    std::erase_if(columns, [&](int column) { return price(column) > gap; });
    std::ranges::stable_sort(columns, {}, price);
    return columns;
  }

  // Searches among the solutions that use only these columns. Returns whether it searched them all.
  bool branch(std::vector<int> columns, bool is_whole, Duration time) {
    std::ranges::sort(columns);
    std::vector<int> others;
    for (int column = 0; column < relaxation_.getNumCols(); ++column) {
      if (!std::ranges::binary_search(columns, column)) others.push_back(column);
    }
    OsiClpSolverInterface solver(relaxation_);
    solver.deleteCols(static_cast<int>(others.size()), others.data());
    std::vector<std::pair<std::string, double>> start;
    for (int at = 0; at < solver.getNumCols(); ++at) {
      const double value = best_[static_cast<std::size_t>(columns[static_cast<std::size_t>(at)])];
      if (solver.isInteger(at)) start.emplace_back(solver.getColName(at), std::round(value));
    }
    CbcModel model(solver);
    CbcSolverUsefulData data;
    data.noPrinting_ = true;
    data.useSignalHandler_ = false;
    CbcMain0(model, data);
    model.setMIPStart(start);
    const Listener listener([&](const CbcModel& running) { hear(running, columns, is_whole); });
    model.passInEventHandler(&listener);

    const TimePoint limit = Clock::now() + time;
    const std::string seconds = std::to_string(std::chrono::duration<double>(time).count());
    const std::string saving = std::to_string(program_.least_saving);
    // Preprocessing would number the columns anew, and solutions could then be read only at the end.
    std::vector<const char*> arguments = {"cbc",          "-log",          "0",           "-timeMode", "elapsed",
                                          "-seconds",     seconds.c_str(), "-preprocess", "off",       "-increment",
                                          saving.c_str(), "-solve",        "-quit"};
    CbcMain1(static_cast<int>(arguments.size()), arguments.data(), model, [](CbcModel*, int) { return 0; }, data);
    hear(model, columns, false);
    // CBC has been seen to claim a proof after its time ran out.
    return model.isProvenOptimal() && !model.isSecondsLimitReached() && Clock::now() < limit;
  }

  void hear(const CbcModel& model, const std::vector<int>& columns, bool bound_holds) {
    const double* const found = model.bestSolution();
    if (found != nullptr && model.getNumCols() == static_cast<int>(columns.size()) &&
        model.getObjValue() < best_cost_ - program_.least_saving / 2) {
      std::ranges::fill(best_, 0);
      for (std::size_t at = 0; at < columns.size(); ++at) best_[static_cast<std::size_t>(columns[at])] = found[at];
      best_cost_ = model.getObjValue();
      report_({best_, bound_});
    }
    // Only a finished search may close the gap.
    if (bound_holds && model.getNodeCount() > 0)
      raise_bound(std::min(model.getBestPossibleObjValue(), best_cost_ - 2 * program_.least_saving));
  }

  const Program& program_;
  const TimePoint end_;
  const std::function<void(const Solution&)>& report_;
  OsiClpSolverInterface relaxation_;
  std::vector<double> best_;
  double best_cost_;
  double bound_ = 0;
};

}  // namespace

void solve_with_cbc(const Program& program, Duration time, const std::function<void(const Solution&)>& report) {
  CbcRun(program, time, report).run();
}

}  // namespace pb::basket
