#include "common/domain/alerting/tracking.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace pb::alerting {
namespace {

using enum PointState;
using Outcome = SourceReading::Outcome;

// Each source's cheapest few offers are followed, and some that have been among them.
constexpr std::size_t kNewOffersMax = 4;
constexpr std::size_t kFollowedOffersMax = 12;
constexpr std::size_t kPricesKept = 9;
constexpr std::chrono::days kDoubtLasts{1};
constexpr std::chrono::days kOfferKept{90};
constexpr Decimal kSuspectFall{4};
// A decimal point slips upwards too. Believing that would make the usual price look like a drop.
constexpr Decimal kSuspectRise{6};

Decimal median_of(std::vector<Decimal> prices) {
  std::ranges::sort(prices);
  return prices[prices.size() / 2];
}

// Whether something that the last check had is missing from this one, so that rivals cannot be relied on.
bool lacks_rivals(const Memory& memory, const Reading& reading, UtcTime now) {
  return std::ranges::any_of(memory.sources, [&](const SourceMemory& source) {
    const auto read = std::ranges::find(reading, source.source, &SourceReading::source);
    if (read == reading.end()) return false;
    return std::ranges::any_of(source.offers, [&](const OfferMemory& offer) {
      return read->find(offer.offer_id) == nullptr && (!read->was_read() || now - offer.seen_at < kLongAbsence);
    });
  });
}

// Those that can be bought come first, and the cheapest of them first.
auto order_of(const Sighting& offer) {
  return std::tuple(offer.state == kOutOfStock, offer.total ? offer.compared() : Decimal(),
                    std::string_view(offer.offer_id));
}

// Takes one source through one check.
class SourceTracker {
 public:
  SourceTracker(const Memory& watch, SourceMemory& memory, bool lacks_rivals, UtcTime now, Tracked& tracked)
      : watch_(watch), memory_(memory), lacks_rivals_(lacks_rivals), now_(now), tracked_(tracked) {}

  void take(const SourceReading& reading) {
    if (reading.outcome == Outcome::kDeferred) {
      tracked_.wants_retry = true;
      if (++memory_.deferrals >= kFailuresToBreak) chart_as_unreadable();
      return;
    }
    memory_.deferrals = 0;
    if (reading.outcome == Outcome::kFailed) {
      if (++memory_.failures == kFailuresToBreak) tracked_.broken.push_back(memory_.source);
      if (reading.may_recover_soon && memory_.failures < kFailuresToBreak) tracked_.wants_retry = true;
      return chart_as_unreadable();
    }
    if (std::exchange(memory_.failures, 0) >= kFailuresToBreak) tracked_.recovered.push_back(memory_.source);
    take_offers(reading);
    note_absences(reading);
    chart(reading);
    prune();
    memory_.was_ever_read = true;
  }

  void chart_as_unreadable() {
    if (memory_.charted == "") return;
    memory_.charted = "";
    tracked_.points.push_back({now_, memory_.source, memory_.retailer, "", kUnreadable});
  }

 private:
  OfferMemory* find(std::string_view offer_id) {
    const auto found = std::ranges::find(memory_.offers, offer_id, &OfferMemory::offer_id);
    return found == memory_.offers.end() ? nullptr : &*found;
  }

  void take_offers(const SourceReading& reading) {
    std::vector<Sighting> offers = reading.offers;
    std::ranges::sort(offers, {}, order_of);
    std::size_t priced = 0;
    std::size_t others = 0;
    for (const Sighting& offer : offers) {
      OfferMemory* known = find(offer.offer_id);
      const bool is_wanted =
          offer.state == kPriced && offer.may_alert ? priced < kNewOffersMax : others < kNewOffersMax;
      if (known == nullptr && !is_wanted) continue;
      const bool is_new = known == nullptr;
      if (is_new) known = &memory_.offers.emplace_back(OfferMemory{.offer_id = offer.offer_id});
      take_offer(*known, offer, is_new);
      ++(known->state == kPriced && offer.may_alert ? priced : others);
    }
  }

  void take_offer(OfferMemory& known, Sighting offer, bool is_new) {
    // What is assumed, and what is suspect, is judged by rivals. Their failure must not make an offer look better.
    if (lacks_rivals_ && offer.has_unknown_costs) offer.assumed = std::max(offer.assumed, known.assumed);
    known.is_below_rivals =
        offer.state == kSuspect || (known.is_below_rivals && lacks_rivals_ && offer.total == known.total);
    if (offer.state != kOutOfStock) offer.state = is_in_doubt(known, offer) ? kSuspect : kPriced;

    if (is_new || known.state != offer.state || known.total != offer.total) changed_.push_back(offer.offer_id);
    const bool is_same_total = known.believed && known.state == kPriced && known.total == offer.total;
    const bool is_news =
        !is_same_total && (known.believed ? offer.total && offer.compared() < *known.believed : memory_.was_ever_read);
    known.state = offer.state;
    known.total = offer.total;
    known.assumed = offer.assumed;
    known.seen_at = now_;
    known.missing_since = offer.state == kOutOfStock ? known.missing_since.value_or(now_) : std::optional<UtcTime>();
    if (offer.state == kOutOfStock) known.believed.reset();
    if (offer.state != kPriced) return;
    if (offer.may_alert) {
      known.believed = offer.compared();
      known.prices.push_back(offer.price);
      if (known.prices.size() > kPricesKept) known.prices.erase(known.prices.begin());
    }
    candidates_.push_back({memory_.source, memory_.retailer, std::move(offer), is_news, memory_.was_ever_read});
  }

  bool is_in_doubt(OfferMemory& known, const Sighting& offer) {
    // A tight quota may never allow two reads in one check, so the last check's may stand in for one.
    const bool is_confirmed = offer.second_read == SecondRead::kAgreesOrNotNeeded ||
                              (offer.second_read == SecondRead::kMissing && known.total == offer.total);
    if (!is_confirmed && known.believed != offer.compared()) {
      tracked_.wants_retry = true;
      return true;
    }
    if (!is_far_from_usual(known, offer.price)) {
      known.doubt.reset();
      return known.is_below_rivals;
    }
    const bool has_held =
        known.doubt && offer.price * Decimal(2) > known.doubt->price && offer.price < known.doubt->price * Decimal(2);
    if (!has_held) known.doubt = {offer.price, now_};
    if (known.is_below_rivals || now_ - known.doubt->since < kDoubtLasts) return true;
    known.prices.clear();
    known.doubt.reset();
    return false;
  }

  // An offer without a past is held against the watch's best, as a misread row may come under a new ID.
  bool is_far_from_usual(const OfferMemory& known, const Decimal& price) const {
    if (known.prices.empty()) return watch_.best && price * kSuspectFall < watch_.best->price;
    const Decimal usual = median_of(known.prices);
    return price * kSuspectFall < usual || price > usual * kSuspectRise;
  }

  void note_absences(const SourceReading& reading) {
    if (reading.outcome == Outcome::kPartial) return;
    for (OfferMemory& offer : memory_.offers) {
      if (offer.state == kGone || reading.find(offer.offer_id) != nullptr) continue;
      offer.state = kGone;
      offer.total.reset();
      offer.missing_since = offer.missing_since.value_or(now_);
      changed_.push_back(offer.offer_id);
    }
  }

  // The offer that stands for the source: its cheapest, else the one charted so far, else any that it still lists.
  const OfferMemory* leading_offer(const SourceReading& reading) {
    if (!candidates_.empty()) return find(candidates_.front().offer.offer_id);
    const OfferMemory* charted = find(memory_.charted.value_or(""));
    if (charted != nullptr && reading.find(charted->offer_id) != nullptr) return charted;
    for (const OfferMemory& offer : memory_.offers) {
      if (reading.find(offer.offer_id) != nullptr) return &offer;
    }
    if (reading.outcome == Outcome::kPartial) return nullptr;
    return charted != nullptr || memory_.offers.empty() ? charted : &memory_.offers.front();
  }

  // The leading offer's point comes last, after those that say why the lead changed or which price was doubted.
  void chart(const SourceReading& reading) {
    std::ranges::stable_sort(candidates_, {}, [](const Candidate& each) { return each.offer.compared(); });
    const OfferMemory* leading = leading_offer(reading);
    const auto has_changed = [&](const OfferMemory& offer) { return std::ranges::count(changed_, offer.offer_id) > 0; };
    const std::size_t points_before = tracked_.points.size();
    if (leading == nullptr) {
      if (reading.outcome == Outcome::kPartial && memory_.charted) chart_as_unreadable();
      return;
    }
    for (const OfferMemory& offer : memory_.offers) {
      const bool explains = offer.state == kSuspect || (offer.offer_id == memory_.charted && offer.state != kPriced);
      if (&offer != leading && explains && has_changed(offer)) add_point(offer);
    }
    if (tracked_.points.size() > points_before || has_changed(*leading) || memory_.charted != leading->offer_id)
      add_point(*leading);
    memory_.charted = leading->offer_id;
    tracked_.candidates.insert(tracked_.candidates.end(), candidates_.begin(), candidates_.end());
  }

  void add_point(const OfferMemory& offer) {
    const bool is_believed = offer.state == kPriced && offer.believed == offer.total.value() + offer.assumed;
    tracked_.points.push_back({now_, memory_.source, memory_.retailer, offer.offer_id, offer.state, offer.total,
                               offer.total ? offer.assumed : Decimal(), is_believed});
  }

  void prune() {
    const auto is_needed = [&](const OfferMemory& offer) {
      const auto& trigger = watch_.trigger;
      return offer.offer_id == memory_.charted ||
             (trigger && trigger->source == memory_.source && trigger->offer_id == offer.offer_id);
    };
    std::erase_if(memory_.offers,
                  [&](const OfferMemory& offer) { return !is_needed(offer) && now_ - offer.seen_at > kOfferKept; });
    if (memory_.offers.size() <= kFollowedOffersMax) return;
    std::ranges::stable_sort(memory_.offers, {}, [&](const OfferMemory& offer) {
      return std::tuple(!is_needed(offer), now_ - offer.seen_at, !offer.total, offer.total);
    });
    memory_.offers.resize(kFollowedOffersMax);
  }

  const Memory& watch_;
  SourceMemory& memory_;
  const bool lacks_rivals_;
  const UtcTime now_;
  Tracked& tracked_;
  std::vector<Candidate> candidates_;
  // The IDs of the offers whose state or total has changed.
  std::vector<std::string> changed_;
};

}  // namespace

std::vector<Point> end_lines(Memory& memory, UtcTime time) {
  Tracked tracked;
  for (SourceMemory& source : memory.sources) {
    if (source.charted) SourceTracker(memory, source, false, time, tracked).chart_as_unreadable();
  }
  return tracked.points;
}

Tracked track(Memory& memory, const Reading& reading, UtcTime now) {
  Tracked tracked;
  const bool rivals_lack = lacks_rivals(memory, reading, now);
  for (const SourceReading& read : reading) {
    auto source = std::ranges::find(memory.sources, read.source, &SourceMemory::source);
    if (source == memory.sources.end()) source = memory.sources.insert(source, {read.source, read.retailer});
    SourceTracker(memory, *source, rivals_lack, now, tracked).take(read);
  }
  // A source that is no longer asked has its line ended, and its offers no longer count.
  for (SourceMemory& source : memory.sources) {
    if (std::ranges::find(reading, source.source, &SourceReading::source) != reading.end()) continue;
    if (source.charted) SourceTracker(memory, source, rivals_lack, now, tracked).chart_as_unreadable();
    std::erase_if(source.offers, [&](const OfferMemory& offer) { return now - offer.seen_at >= kLongAbsence; });
  }
  std::ranges::stable_sort(tracked.candidates, {}, [](const Candidate& each) { return each.offer.compared(); });
  return tracked;
}

}  // namespace pb::alerting
