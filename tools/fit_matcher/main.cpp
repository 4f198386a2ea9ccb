// Fits the matcher's two models to labelled sets, and measures them with each set left out of the fitting in turn.
#include <cmath>
#include <fstream>
#include <iomanip>
#include <iostream>

#include "common/infra/base/text.h"
#include "tools/fit_matcher/boosting.h"
#include "tools/fit_matcher/evaluation.h"

namespace pb::fitting {
namespace {

constexpr std::string_view kUsage =
    "usage: fit_matcher OUT_FOLDER SET_FOLDER SET_FOLDER...\n"
    "Writes model-catalogues.txt, model-lists.txt and the misses of each, and prints the figures.";

// Labels are incomplete, so some of the unlabelled look-alikes of a match are matches too.
constexpr double kUnlabelledWeight = 0.7;
// Each set weighs as much as one with this many questions that have a match.
constexpr double kQuestionsPerSet = 800;

struct Set {
  Benchmark benchmark;
  Trials trials;
};
using Path = std::vector<Trial> Trials::*;

void add_examples(const Set& set, Path path, std::vector<Example>& examples) {
  const auto matched =
      std::ranges::count_if(set.benchmark.questions, [](const auto& each) { return !each.matches.empty(); });
  const double set_weight = kQuestionsPerSet / static_cast<double>(matched);
  for (const Trial& trial : set.trials.*path) {
    const Benchmark::Question& question = *trial.question;
    for (const matching::Assessment::Question& open : trial.assessment.questions) {
      const std::string& id = trial.ids[open.offer];
      if (question.matches.contains(id)) {
        examples.push_back({&open.evidence, true, set_weight / std::sqrt(question.matches.size())});
      } else if (question.labels.contains(id) || !question.matches.empty()) {
        examples.push_back({&open.evidence, false, set_weight * kUnlabelledWeight});
      }
    }
  }
}

matching::Model fit_without(const std::vector<Set>& sets, Path path, const Set* left_out) {
  std::vector<Example> examples;
  for (const Set& set : sets) {
    if (&set != left_out) add_examples(set, path, examples);
  }
  return fit_model(examples);
}

void print(std::string_view label, const Figures& figures) {
  std::cout << std::left << std::setw(40) << label << std::right << std::fixed << std::setprecision(3) << std::setw(9)
            << figures.pair_f1 << std::setprecision(1);
  for (const double share : {figures.right, figures.wrong, figures.absent, figures.in_sight, figures.recall}) {
    std::cout << std::setw(9) << 100 * share;
  }
  std::cout << '\n';
}

void fit_and_measure(const std::vector<Set>& sets, Path path, std::string_view name, const std::string& folder) {
  std::cout << '\n' << std::left << std::setw(40) << name << "  pair F1    right    wrong   absent in sight   recall\n";
  const double share = 1 / static_cast<double>(sets.size());
  // What a higher or lower threshold would give.
  std::map<double, Figures> means = {{-1, {}}, {-0.5, {}}, {0, {}}, {0.5, {}}, {1, {}}};
  const matching::Thresholds usual;
  std::ofstream misses(cat(folder, "/misses-", name, ".txt"));
  for (const Set& set : sets) {
    const matching::Model model = fit_without(sets, path, &set);
    for (auto& [shift, mean] : means) {
      matching::Thresholds thresholds = usual;
      thresholds.sure += shift;
      const Figures figures =
          evaluate(set.benchmark, set.trials.*path, model, thresholds, shift == 0 ? &misses : nullptr);
      if (shift == 0) print(cat(set.benchmark.name, ", left out"), figures);
      mean.add(figures, share);
    }
  }
  for (const auto& [shift, mean] : means) {
    print(shift == 0 ? "mean, left out"
                     : cat("  with the threshold moved by ", std::to_string(shift).substr(0, shift < 0 ? 4 : 3)),
          mean);
  }
  const matching::Model model = fit_without(sets, path, nullptr);
  for (const Set& set : sets)
    print(cat(set.benchmark.name, ", fitted"), evaluate(set.benchmark, set.trials.*path, model, usual));
  const std::string file = cat(folder, "/model-", name, ".txt");
  if (!(std::ofstream(file) << model.to_text() << std::flush)) throw std::runtime_error("cannot write " + file);
}

void run(std::span<char*> arguments) {
  if (arguments.size() < 4) throw std::runtime_error(std::string(kUsage));
  const auto lexicon = matching::Lexicon::load();
  std::vector<Set> sets(arguments.size() - 2);
  for (std::size_t i = 0; i < sets.size(); ++i) {
    sets[i].benchmark = read_benchmark(arguments[i + 2]);
    sets[i].trials = run_trials(sets[i].benchmark, *lexicon);
  }
  fit_and_measure(sets, &Trials::in_catalogue, "catalogues", arguments[1]);
  fit_and_measure(sets, &Trials::in_list, "lists", arguments[1]);
}

}  // namespace
}  // namespace pb::fitting

int main(int count, char** arguments) try {
  pb::fitting::run(std::span(arguments, static_cast<std::size_t>(count)));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
