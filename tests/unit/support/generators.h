#pragma once

#include <rapidcheck.h>

#include "common/domain/money/decimal.h"

// Random values for property tests.
namespace pb {

inline std::int64_t between(std::int64_t low, std::int64_t high) {
  return *rc::gen::resize(100, rc::gen::inRange(low, high + 1));
}
inline Decimal cents(std::int64_t low, std::int64_t high) { return Decimal(between(low, high)).shifted(2); }
inline bool sometimes() { return between(0, 1) == 1; }

}  // namespace pb
