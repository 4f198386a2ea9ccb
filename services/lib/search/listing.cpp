#include "services/lib/search/listing.h"

namespace pb::search {

void Listing::update(const wire::DirectoryEntry* entry, TimePoint now) {
  const bool is_wanted = entry != nullptr && !entry->withdrawn;
  if (is_wanted) {
    withdrawn_at_.reset();
    ignores_withdrawal_ = false;
  } else if (entry != nullptr && !withdrawn_at_ && !ignores_withdrawal_) {
    withdrawn_at_ = now;
  }
  const bool is_served = is_wanted && entry->workers > 0;
  // A worker with a configuration of its own serves it, so it counts like any retailer that is only announced.
  if (removed_at_ && is_served && now - *removed_at_ >= kChangeSpread) removed_at_.reset();
  if (!awaited_until_) return;
  const bool has_failed = is_wanted && !entry->last_error.empty();
  const bool is_loading = is_wanted && entry->feed;
  if (is_served || has_failed || (now >= *awaited_until_ && !is_loading)) awaited_until_.reset();
}

void Listing::doubt_withdrawal(TimePoint now) {
  if (!withdrawn_at_ || now - *withdrawn_at_ < kChangeSpread) return;
  withdrawn_at_.reset();
  ignores_withdrawal_ = true;
}

}  // namespace pb::search
