#pragma once

#include "common/infra/base/limits.h"

// The fixed ceilings of a basket. docs/baskets.md lists them for users.
namespace pb::basket {

inline constexpr std::size_t kBasketLinesMax = 2000;
inline constexpr std::size_t kAlternatesMax = 10;
inline constexpr std::size_t kDecisionsPerLineMax = 100;
// Lines and alternates, times retailers.
inline constexpr std::size_t kBasketRequestsMax = 200'000;
// The replies to a basket's searches are cut so that they hold about so many offers together.
inline constexpr std::size_t kBasketOffersMax = 200'000;
inline constexpr std::size_t kBasketsAtOnceMax = 8;
inline constexpr std::int64_t kBasketDeadlineMsMax = 15LL * 60 * 1000;
inline constexpr std::size_t kSolverBytesMax = 768 * kMiB;

}  // namespace pb::basket
