#include "common/domain/alerting/rules.h"

#include <algorithm>
#include <utility>

namespace pb::alerting {
namespace {

constexpr Decimal kFurtherFallPercent{5};

bool has_fallen_by(const Decimal& percent, const Decimal& from, const Decimal& to) {
  return to <= from - (from * percent).shifted(2);
}

// The lowest believed total among the offers that may still be on sale: those just seen, and those that are hidden by
// a failure, a doubted price or a short absence.
std::optional<Memory::Best> standing_best(const Memory& memory, UtcTime now) {
  std::optional<Memory::Best> best;
  for (const SourceMemory& source : memory.sources) {
    for (const OfferMemory& offer : source.offers) {
      if (!offer.believed || offer.prices.empty() || now - offer.seen_at >= kLongAbsence) continue;
      if (!best || *offer.believed < best->total) best = {*offer.believed, offer.prices.back()};
    }
  }
  return best;
}

bool is_rearmed(const Memory& memory, const Reading& reading, const Decimal& below, UtcTime now) {
  const Memory::Trigger& trigger = memory.trigger.value();
  const auto source = std::ranges::find(memory.sources, trigger.source, &SourceMemory::source);
  if (source == memory.sources.end()) return true;
  const auto offer = std::ranges::find(source->offers, trigger.offer_id, &OfferMemory::offer_id);
  if (offer == source->offers.end()) return true;
  const auto read = std::ranges::find(reading, trigger.source, &SourceReading::source);
  if (read == reading.end() || !read->was_read()) return false;
  if (offer->missing_since) return now - *offer->missing_since >= kLongAbsence;
  return offer->state == PointState::kPriced && offer->believed >= below;
}

bool is_all_sold_out(const Memory& memory, UtcTime now) {
  bool any_sold_out = false;
  for (const SourceMemory& source : memory.sources) {
    for (const OfferMemory& offer : source.offers) {
      const bool may_be_on_sale =
          offer.state == PointState::kGone ? offer.believed.has_value() : offer.state != PointState::kOutOfStock;
      if (may_be_on_sale && now - offer.seen_at < kLongAbsence) return false;
      any_sold_out = any_sold_out || offer.state == PointState::kOutOfStock;
    }
  }
  return any_sold_out;
}

// The first rule that holds. Setting off `price.below` silences it.
std::optional<AlertType> price_alert(const Rules& rules, const Candidate& best,
                                     const std::optional<Decimal>& lowest_before, Decision& decision) {
  Memory& memory = decision.memory;
  const Decimal total = best.offer.compared();
  decision.has_fallen = best.is_news && memory.best && total < memory.best->total;
  if (rules.below && total < *rules.below &&
      (!memory.trigger || has_fallen_by(kFurtherFallPercent, memory.trigger->total, total))) {
    memory.trigger = {best.source, best.offer.offer_id, total};
    return AlertType::kBelow;
  }
  if (!decision.has_fallen) return std::nullopt;
  if (rules.drop_percent && has_fallen_by(*rules.drop_percent, memory.best->total, total)) return AlertType::kDrop;
  if (rules.lowest_in_days && lowest_before && total < *lowest_before) return AlertType::kLowest;
  return std::nullopt;
}

}  // namespace

Decision decide(const Rules& rules, Memory memory, const Reading& reading, const std::optional<Decimal>& lowest_before,
                UtcTime now) {
  Tracked tracked = track(memory, reading, now);
  Decision decision{.memory = std::move(memory),
                    .points = std::move(tracked.points),
                    .broken = std::move(tracked.broken),
                    .recovered = std::move(tracked.recovered)};
  Memory& next = decision.memory;
  next.retries = tracked.wants_retry ? next.retries + 1 : 0;
  if (next.trigger && (!rules.below || is_rearmed(next, reading, *rules.below, now))) next.trigger.reset();
  if (!tracked.candidates.empty()) decision.best = tracked.candidates.front();

  const auto best = std::ranges::find_if(tracked.candidates, [](const auto& each) { return each.offer.may_alert; });
  if (best == tracked.candidates.end()) {
    next.all_sold_out = next.all_sold_out || is_all_sold_out(next, now);
  } else {
    const auto previous = next.best ? std::optional(next.best->total) : std::nullopt;
    if (std::exchange(next.all_sold_out, false) && rules.back_in_stock && best->source_is_known)
      decision.alerts.push_back({AlertType::kBackInStock, *best, previous});
    if (const auto type = price_alert(rules, *best, lowest_before, decision))
      decision.alerts.push_back({*type, *best, previous});
  }
  if (const auto standing = standing_best(next, now)) next.best = standing;
  return decision;
}

}  // namespace pb::alerting
