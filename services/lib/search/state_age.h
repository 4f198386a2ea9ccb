#pragma once

#include <optional>

#include "proto/messages.h"

namespace pb::search {

// Remembers when a retailer entered its present state, if this process saw that happen. A shop that goes back and forth
// between failing and paused stays in one state. A RetailerDirectory keeps one for each retailer.
class StateAge {
 public:
  void update(const wire::DirectoryEntry& entry, TimePoint now) {
    const bool is_down = entry.failing && entry.state != wire::RetailerState::kNoWorker;
    const wire::RetailerState state = is_down ? wire::RetailerState::kPaused : entry.state;
    if (state_ && state_ != state) since_ = now;
    state_ = state;
  }
  std::optional<TimePoint> since() const { return since_; }

 private:
  std::optional<wire::RetailerState> state_;
  std::optional<TimePoint> since_;
};

}  // namespace pb::search
