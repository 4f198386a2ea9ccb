#pragma once

#include <span>

#include "common/domain/matching/model.h"

namespace pb::fitting {

struct Example {
  const matching::Evidence* evidence = nullptr;
  bool is_match = false;
  double weight = 1;
};

// Gradient boosting on the logistic loss, with each feature held to its trend. The same examples give the same model.
matching::Model fit_model(std::span<const Example> examples);

}  // namespace pb::fitting
