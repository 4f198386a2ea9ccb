#include "common/domain/matching/model.h"

#include <charconv>

#include "common/domain/matching/data.h"
#include "common/infra/base/check.h"
#include "common/infra/base/text.h"

namespace pb::matching {
namespace {

float read_float(std::string_view text) {
  float value = 0;
  PB_CHECK(std::from_chars(text.begin(), text.end(), value).ptr == text.end());
  return value;
}

std::string float_text(float value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr};
}

Model::Tree read_tree(std::string_view line) {
  Model::Tree tree;
  const auto cells = split_any(line, " >");
  PB_CHECK(cells.size() == (2 * tree.splits.size()) + tree.leaves.size());
  auto cell = cells.begin();
  for (Model::Tree::Split& split : tree.splits) {
    const auto* const feature = std::ranges::find(kFeatures, *cell++, &FeatureInfo::name);
    PB_CHECK(feature != kFeatures.end());
    split = {static_cast<std::uint32_t>(feature - kFeatures.begin()), read_float(*cell++)};
  }
  for (float& leaf : tree.leaves) leaf = read_float(*cell++);
  return tree;
}

}  // namespace

float Model::Tree::score(const Evidence& evidence) const {
  std::size_t node = 0;
  for (std::size_t level = 0; level < kDepth; ++level) {
    node = (2 * node) + (evidence.values[splits[node].feature] > splits[node].bound ? 2 : 1);
  }
  return leaves[node - splits.size()];
}

const Model& Model::for_catalogues() {
  static const Model model = from_text(find_embedded(matching_data(), "model-catalogues.txt").value());
  return model;
}

const Model& Model::for_lists() {
  static const Model model = from_text(find_embedded(matching_data(), "model-lists.txt").value());
  return model;
}

Model Model::from_text(std::string_view text) {
  Model model;
  for (const std::string_view line : split_any(text, "\n")) {
    if (!line.starts_with('#')) model.trees.push_back(read_tree(line));
  }
  return model;
}

std::string Model::to_text() const {
  std::string text =
      "# Written by tools/fit_matcher. Each line is a tree: its splits level by level, then its leaves.\n";
  for (const Tree& tree : trees) {
    std::vector<std::string> cells;
    cells.reserve(tree.splits.size() + tree.leaves.size());
    for (const Tree::Split& split : tree.splits)
      cells.push_back(cat(kFeatures.at(split.feature).name, '>', float_text(split.bound)));
    for (const float leaf : tree.leaves) cells.push_back(float_text(leaf));
    text += join(cells, " ") + '\n';
  }
  return text;
}

double Model::score(const Evidence& evidence) const {
  float sum = 0;
  for (const Tree& tree : trees) sum += tree.score(evidence);
  return sum;
}

}  // namespace pb::matching
