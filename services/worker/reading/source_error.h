#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include "common/domain/offer/status.h"
#include "common/infra/base/result.h"
#include "common/infra/base/time.h"

namespace pb::worker {

// Ends one call or one load of a source, from however deep within it. The message may hold secrets until it leaves its
// Source.
struct SourceError : std::runtime_error {
  explicit SourceError(const std::string& detail, Status outcome = Status::kError, std::optional<Millis> pause = {})
      : std::runtime_error(detail), status(outcome), retry_after(pause) {}

  Status status;
  // The shop asked to be left alone for this long.
  std::optional<Millis> retry_after;
  // The shop answered well, but with nothing that could be used. That is no reason to pause it.
  bool shop_is_healthy = false;
};

template <typename T>
T or_throw(Result<T> result) {
  if (!result) throw SourceError(result.error().message);
  return std::move(*result);
}

inline void or_throw(const Result<void>& result) {
  if (!result) throw SourceError(result.error().message);
}

}  // namespace pb::worker
