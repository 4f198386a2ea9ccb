#pragma once

#include <string>
#include <vector>

#include "common/domain/matching/evidence.h"

namespace pb::matching {

// Boosted decision trees that turn evidence into the log-odds that a query and an offer name one product.
// tools/fit_matcher fits them. A model never changes, so threads may share it.
struct Model {
  // A full binary tree. The children of split i are 2i + 1, for a value up to its bound, and 2i + 2.
  struct Tree {
    static constexpr std::size_t kDepth = 4;
    static constexpr std::size_t kLeaves = std::size_t{1} << kDepth;
    struct Split {
      std::uint32_t feature = 0;
      float bound = 0;
    };
    std::array<Split, kLeaves - 1> splits{};
    std::array<float, kLeaves> leaves{};

    float score(const Evidence& evidence) const;
  };
  std::vector<Tree> trees;

  // The built-in ones: for the statistics of a whole catalogue, and for those of a short list such as a live reply.
  static const Model& for_catalogues();
  static const Model& for_lists();

  // One tree a line. The text must be what to_text() wrote.
  static Model from_text(std::string_view text);
  std::string to_text() const;

  double score(const Evidence& evidence) const;
};

}  // namespace pb::matching
