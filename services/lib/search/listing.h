#pragma once

#include <optional>

#include "proto/messages.h"

namespace pb::search {

// Decides whether searches ask a retailer that is being added or removed. Processes take up a changed configuration at
// different moments. If a retailer were asked before its worker is ready, or after its worker has let it go, every
// search in between would be incomplete. A RetailerDirectory keeps one for each retailer.
class Listing {
 public:
  // How far apart two processes may take up one change. Kubernetes updates each pod's files within a minute or so.
  static constexpr Duration kChangeSpread = 90s;

  // It is new. It is asked once it has a worker or an error. Unless a worker is loading it, also from `limit` on.
  void await_worker(TimePoint limit) { awaited_until_ = limit; }
  // It has left this process's configuration.
  void remove(TimePoint now) { removed_at_ = now; }
  // `entry` is what a broker reports of it now, and null if none does.
  void update(const wire::DirectoryEntry* entry, TimePoint now);

  bool is_asked() const { return !awaited_until_ && !removed_at_ && !withdrawn_at_; }
  // Whether it is not asked yet, but will be.
  bool is_starting() const { return awaited_until_ && !removed_at_; }
  // Whether it was taken out on purpose, here or at its workers.
  bool is_leaving() const { return removed_at_ || withdrawn_at_; }
  // A retailer that the configuration still names must not vanish for good, so its withdrawal is ignored after a while.
  void doubt_withdrawal(TimePoint now);

 private:
  std::optional<TimePoint> awaited_until_;
  std::optional<TimePoint> removed_at_;
  std::optional<TimePoint> withdrawn_at_;
  bool ignores_withdrawal_ = false;
};

}  // namespace pb::search
