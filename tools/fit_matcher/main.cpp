// Fits the matcher's weights to labelled pairs of titles: fit_matcher FOLDER... >
// common/domain/matching/data/weights.txt
#include <cmath>
#include <iomanip>
#include <iostream>
#include <span>

#include "tools/fit_matcher/benchmark.h"

namespace pb::fitting {
namespace {

using matching::kSignCount;
using matching::Weights;

constexpr int kSteps = 1500;
constexpr double kStepSize = 0.5;
// Keeps the weights of rare signs small.
constexpr double kRidge = 0.4;
// Labels are incomplete, so some look-alikes are matches.
constexpr double kLookAlikeWeight = 0.4;
constexpr std::uint64_t kFolds = 5;

// Logistic regression by AdaGrad, from zero and without randomness, so that a run can be repeated.
std::array<double, kSignCount> regress(const std::vector<Example>& examples) {
  std::array<double, kSignCount> weights{};
  std::array<double, kSignCount> squares{};
  for (int step = 0; step < kSteps; ++step) {
    std::array<double, kSignCount> gradient{};
    for (const Example& example : examples) {
      double score = 0;
      for (std::size_t i = 0; i < kSignCount; ++i) score += weights[i] * example.evidence.values[i];
      const double trust = example.is_labelled ? 1 : kLookAlikeWeight;
      const double miss = trust * ((1 / (1 + std::exp(-score))) - (example.is_match ? 1 : 0));
      for (std::size_t i = 0; i < kSignCount; ++i) gradient[i] += miss * example.evidence.values[i];
    }
    for (std::size_t i = 0; i < kSignCount; ++i) {
      gradient[i] += kRidge * weights[i];
      squares[i] += gradient[i] * gradient[i];
      weights[i] -= kStepSize * gradient[i] / (std::sqrt(squares[i]) + 1e-9);
    }
  }
  return weights;
}

Weights fit(const std::vector<Example>& examples, std::optional<std::uint64_t> fold_left_out) {
  std::array<std::vector<Example>, 2> by_codes;
  for (const Example& example : examples) {
    if (example.group % kFolds != fold_left_out) by_codes.at(example.evidence.codes_agree() ? 1 : 0).push_back(example);
  }
  return {.codes_agree = regress(by_codes[1]), .otherwise = regress(by_codes[0])};
}

// Of the model alone, without the matcher's rules.
template <typename WeightsFor>
double pair_f1(const std::vector<Example>& examples, const WeightsFor& weights_for) {
  double right = 0;
  double wrong = 0;
  for (const Example& example : examples) {
    if (!example.is_labelled) continue;
    const bool says_match = weights_for(example).score(example.evidence) > 0;
    right += says_match && example.is_match ? 1 : 0;
    wrong += says_match != example.is_match ? 1 : 0;
  }
  return 2 * right / ((2 * right) + wrong);
}

void run(std::span<char*> folders) {
  const auto lexicon = matching::Lexicon::load();
  std::vector<std::vector<Example>> benchmarks;
  std::vector<Example> all;
  for (const char* folder : folders) {
    const auto& examples = benchmarks.emplace_back(read_benchmark(folder, *lexicon));
    all.insert(all.end(), examples.begin(), examples.end());
  }

  const Weights weights = fit(all, std::nullopt);
  std::cout << "# Written by tools/fit_matcher: a sign, its weight where model codes agree, and its weight otherwise.\n"
            << std::fixed << std::setprecision(2);
  for (std::size_t i = 0; i < kSignCount; ++i) {
    std::cout << matching::kSignNames.all.at(i) << ' ' << weights.codes_agree[i] << ' ' << weights.otherwise[i] << '\n';
  }

  std::vector<Weights> without_fold(kFolds);
  for (std::uint64_t fold = 0; fold < kFolds; ++fold) without_fold[fold] = fit(all, fold);
  for (std::size_t i = 0; i < folders.size(); ++i) {
    std::cerr << folders[i] << std::setprecision(3) << ": pair F1 "
              << pair_f1(benchmarks[i], [&](const Example&) { return weights; }) << " as fitted, "
              << pair_f1(benchmarks[i], [&](const Example& each) { return without_fold[each.group % kFolds]; })
              << " on queries left out\n";
  }
}

}  // namespace
}  // namespace pb::fitting

int main(int count, char** arguments) try {
  if (count < 2) throw std::runtime_error("usage: fit_matcher FOLDER... > common/domain/matching/data/weights.txt");
  pb::fitting::run(std::span(arguments, static_cast<std::size_t>(count)).subspan(1));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
