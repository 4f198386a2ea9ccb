#include "common/domain/alerting/memory.h"

#include <algorithm>

namespace pb::alerting {
namespace {

void drop_offer(Memory& memory, SourceMemory& source, std::string_view offer_id) {
  const auto offer = std::ranges::find(source.offers, offer_id, &OfferMemory::offer_id);
  if (offer != source.offers.end()) {
    if (memory.best && offer->believed == memory.best->total) memory.best.reset();
    source.offers.erase(offer);
  }
  if (source.charted == offer_id) source.charted.reset();
}

bool is_trigger(const Memory& memory, const SourceMemory& source, std::string_view offer_id) {
  return memory.trigger && memory.trigger->source == source.source && memory.trigger->offer_id == offer_id;
}

}  // namespace

void Memory::forget_point(const Point& point) {
  const auto source = std::ranges::find(sources, point.source, &SourceMemory::source);
  if (source == sources.end()) return;
  if (point.total && is_trigger(*this, *source, point.offer_id) && trigger->total == *point.total + point.assumed)
    trigger.reset();
  const auto offer = std::ranges::find(source->offers, point.offer_id, &OfferMemory::offer_id);
  const bool is_current = offer == source->offers.end() || (offer->state == point.state && offer->total == point.total);
  if (is_current && point.is_believed) drop_offer(*this, *source, point.offer_id);
  if (is_current && source->charted == point.offer_id) source->charted.reset();
}

void Memory::forget_offer(std::string_view retailer, std::string_view offer_id) {
  for (SourceMemory& source : sources) {
    if (source.retailer != retailer) continue;
    if (is_trigger(*this, source, offer_id)) trigger.reset();
    drop_offer(*this, source, offer_id);
  }
}

void Memory::start_over(UtcTime now) {
  *this = {.sources = std::move(sources), .comparable_since = now};
  for (SourceMemory& source : sources) {
    source.was_ever_read = false;
    // What is charted stays, so that the next check ends its line if the new search does not find it.
    std::erase_if(source.offers, [&](const OfferMemory& offer) { return offer.offer_id != source.charted; });
    for (OfferMemory& offer : source.offers) offer = {.offer_id = offer.offer_id, .seen_at = now};
  }
}

}  // namespace pb::alerting
