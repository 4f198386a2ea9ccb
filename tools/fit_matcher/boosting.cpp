#include "tools/fit_matcher/boosting.h"

#include <cmath>
#include <numeric>
#include <random>

namespace pb::fitting {
namespace {

using matching::kFeatures;
using Tree = matching::Model::Tree;

constexpr int kTrees = 150;
constexpr double kLearningRate = 0.1;
constexpr double kRidge = 10;
constexpr double kLeafCurvatureMin = 3;
// Each tree sees only some of the features, so that the model leans on many and survives the failure of one.
constexpr double kFeatureShare = 0.3;
constexpr std::size_t kBins = 32;
// A bound that no value exceeds, for a node that is not worth splitting.
constexpr float kNoBound = 999;

// Of the loss.
struct Slope {
  double gradient = 0;
  double curvature = 0;

  void add(const Slope& other) {
    gradient += other.gradient;
    curvature += other.curvature;
  }
};

// A node's examples, and the range in which its leaves must lie to keep the trends of the splits above it.
struct Node {
  std::vector<std::uint32_t> rows;
  double low = -10;
  double high = 10;

  double value(const Slope& slope) const { return std::clamp(-slope.gradient / (slope.curvature + kRidge), low, high); }
  double gain(const Slope& slope) const {
    const double best = value(slope);
    return -best * ((2 * slope.gradient) + (best * (slope.curvature + kRidge)));
  }
};

// One feature's values, sorted into bins of about equal size.
struct Column {
  std::vector<float> bounds;
  std::vector<std::uint8_t> bins;

  Column(std::span<const Example> examples, std::size_t feature) {
    std::vector<float> values;
    values.reserve(examples.size());
    for (const Example& example : examples) values.push_back(example.evidence->values[feature]);
    std::vector<float> sorted = values;
    std::ranges::sort(sorted);
    // Most values of a feature are often its lowest, and would take most of the bins.
    sorted.erase(sorted.begin() + 1, std::ranges::upper_bound(sorted, sorted.front()));
    for (std::size_t bin = 0; bin + 1 < kBins; ++bin) {
      const float bound = std::ceil(sorted[bin * sorted.size() / (kBins - 1)] * 100) / 100;
      if (bounds.empty() || bound > bounds.back()) bounds.push_back(bound);
    }
    bins.reserve(values.size());
    for (const float value : values)
      bins.push_back(static_cast<std::uint8_t>(std::ranges::lower_bound(bounds, value) - bounds.begin()));
  }
};

class Booster {
 public:
  explicit Booster(std::span<const Example> examples)
      : examples_(examples), scores_(examples.size()), slopes_(examples.size()) {
    for (std::size_t feature = 0; feature < kFeatures.size(); ++feature) columns_.emplace_back(examples, feature);
  }

  Tree grow(double learning_rate) {
    std::vector<Node> nodes(2 * Tree::kLeaves - 1);
    nodes.front().rows = sample_rows();
    std::vector<std::uint32_t> features;
    for (std::uint32_t feature = 0; feature < kFeatures.size(); ++feature) {
      if (chance() < kFeatureShare) features.push_back(feature);
    }
    Tree tree;
    for (std::size_t at = 0; at < tree.splits.size(); ++at) {
      tree.splits[at] = split(nodes[at], features, nodes[(2 * at) + 1], nodes[(2 * at) + 2]);
    }
    for (std::size_t leaf = 0; leaf < Tree::kLeaves; ++leaf) {
      const Node& node = nodes[tree.splits.size() + leaf];
      tree.leaves[leaf] = static_cast<float>(std::round(1000 * learning_rate * node.value(sum(node))) / 1000);
    }
    for (std::size_t row = 0; row < examples_.size(); ++row) scores_[row] += tree.score(*examples_[row].evidence);
    return tree;
  }

 private:
  struct Choice {
    double gain = 0;
    std::uint32_t feature = 0;
    std::size_t bin = 0;
    double middle = 0;
  };

  double chance() { return static_cast<double>(random_()) / std::mt19937::max(); }

  // Most examples are plain mismatches that teach little, so a tree sees a sample of those, with larger weights.
  std::vector<std::uint32_t> sample_rows() {
    std::vector<std::uint32_t> rows;
    for (std::uint32_t row = 0; row < examples_.size(); ++row) {
      const Example& example = examples_[row];
      const double predicted = 1 / (1 + std::exp(-scores_[row]));
      const double miss = predicted - (example.is_match ? 1 : 0);
      const double kept = std::clamp(10 * std::abs(miss), 0.05, 0.8);
      if (chance() >= kept) continue;
      slopes_[row] = {example.weight * miss / kept, example.weight * predicted * (1 - predicted) / kept};
      rows.push_back(row);
    }
    return rows;
  }

  Slope sum(const Node& node) const {
    Slope total;
    for (const std::uint32_t row : node.rows) total.add(slopes_[row]);
    return total;
  }

  void consider(const Node& node, const Slope& total, std::uint32_t feature, Choice& best) const {
    const Column& column = columns_[feature];
    std::array<Slope, kBins> histogram{};
    for (const std::uint32_t row : node.rows) histogram[column.bins[row]].add(slopes_[row]);
    Slope left;
    for (std::size_t bin = 0; bin < column.bounds.size(); ++bin) {
      left.add(histogram[bin]);
      const Slope right = {total.gradient - left.gradient, total.curvature - left.curvature};
      if (std::min(left.curvature, right.curvature) < kLeafCurvatureMin) continue;
      if ((node.value(right) - node.value(left)) * static_cast<int>(kFeatures[feature].trend) < 0) continue;
      const double gain = node.gain(left) + node.gain(right) - node.gain(total);
      if (gain > best.gain) best = {gain, feature, bin, (node.value(left) + node.value(right)) / 2};
    }
  }

  Tree::Split split(const Node& node, const std::vector<std::uint32_t>& features, Node& left, Node& right) const {
    const Slope total = sum(node);
    Choice best;
    for (const std::uint32_t feature : features) consider(node, total, feature, best);
    left = right = {.low = node.low, .high = node.high};
    if (best.gain == 0) {
      left.rows = node.rows;
      return {static_cast<std::uint32_t>(matching::Feature::kLead), kNoBound};
    }
    const Column& column = columns_[best.feature];
    for (const std::uint32_t row : node.rows) (column.bins[row] > best.bin ? right : left).rows.push_back(row);
    if (kFeatures[best.feature].trend == matching::Trend::kFor) left.high = right.low = best.middle;
    if (kFeatures[best.feature].trend == matching::Trend::kAgainst) left.low = right.high = best.middle;
    return {best.feature, column.bounds[best.bin]};
  }

  std::span<const Example> examples_;
  std::vector<Column> columns_;
  std::vector<double> scores_;
  std::vector<Slope> slopes_;
  std::mt19937 random_;
};

}  // namespace

matching::Model fit_model(std::span<const Example> examples) {
  matching::Model model;
  Booster booster(examples);
  for (int round = 0; round < kTrees; ++round) model.trees.push_back(booster.grow(kLearningRate));
  return model;
}

}  // namespace pb::fitting
