#include "common/domain/alerting/reading.h"

#include <algorithm>

namespace pb::alerting {
namespace {

// An exchange rate may move between two reads, so they need only be within a hundredth of each other.
bool agree(const Sighting* first, const Sighting& second) {
  if (first == nullptr || first->state != second.state) return false;
  if (!first->total || !second.total) return true;
  const auto [low, high] = std::minmax(*first->total, *second.total);
  return high - low <= high.shifted(2);
}

}  // namespace

const Sighting* SourceReading::find(std::string_view offer_id) const {
  const auto found = std::ranges::find(offers, offer_id, &Sighting::offer_id);
  return found == offers.end() ? nullptr : &*found;
}

Reading reconcile(const Reading& first, Reading second) {
  for (SourceReading& later : second) {
    const auto earlier = std::ranges::find(first, later.source, &SourceReading::source);
    const bool read_before = earlier != first.end() && earlier->was_read();
    const bool read_twice = read_before && later.was_read();
    if (read_before && !read_twice) later = *earlier;
    for (Sighting& offer : later.offers) {
      if (!read_twice) {
        offer.second_read = SecondRead::kMissing;
      } else if (!agree(earlier->find(offer.offer_id), offer)) {
        offer.second_read = SecondRead::kDiffers;
      }
    }
  }
  return second;
}

}  // namespace pb::alerting
