#include "common/domain/ranking/entry.h"

#include <stdexcept>

namespace pb::ranking {
namespace {

using std::chrono::days;

constexpr days kRateStaleAfter{7};
constexpr days kRateOutdatedAfter{30};
constexpr days kSourceOutdatedAfter{1};
// Enough to tell apart the totals of parts that cost a fraction of a cent.
constexpr int kRankedDecimals = 12;
constexpr int kExtraUnitDecimals = 4;

std::optional<Reason> reason_before_cost(const Entry& entry, const BuyerOptions& buyer) {
  using enum matching::Verdict;
  const Offer& offer = *entry.offer;
  if (entry.match.verdict == kDifferent) return Reason::kDifferentProduct;
  if (entry.match.verdict == kAccessory) return Reason::kAccessory;
  if (entry.match.verdict == kUncertain) return Reason::kUncertainMatch;
  if (buyer.condition && entry.judgement->condition != *buyer.condition) return Reason::kCondition;
  if (offer.availability == Availability::kPreorder || offer.availability == Availability::kBackorder) {
    return Reason::kNotYetAvailable;
  }
  if (!offer.can_be_bought() || (offer.expires_at && *offer.expires_at <= buyer.time)) return Reason::kOutOfStock;
  return std::nullopt;
}

bool source_is_outdated(const Entry& entry, UtcTime now) {
  const RetailerReply& reply = entry.source->reply;
  const auto long_ago = [&](UtcTime time) { return now - time > kSourceOutdatedAfter; };
  return reply.too_old || (reply.stale && long_ago(reply.failing_since.value_or(reply.observed_at))) ||
         (entry.offer->stale_since && long_ago(*entry.offer->stale_since));
}

template <typename Work>
std::optional<Decimal> unless_too_large(const Work& work) {
  try {
    return work();
  } catch (const std::overflow_error&) {
    return std::nullopt;
  }
}

}  // namespace

std::optional<Decimal> unit_price(const Entry& entry, Currency currency) {
  if (!entry.total || !entry.cost) return std::nullopt;
  const Decimal pieces = Decimal(entry.cost->line.quantity) * Decimal(entry.judgement->pack_size);
  return unless_too_large(
      [&] { return entry.total.value().divided_by(pieces, currency.digits() + kExtraUnitDecimals); });
}

std::optional<Decimal> measure_price(const Entry& entry, Currency currency) {
  if (!entry.total || !entry.cost || entry.measure == nullptr || !entry.measure->amount.is_positive())
    return std::nullopt;
  const Line& line = entry.cost->line;
  return unless_too_large([&] {
    return entry.converted(line.goods + line.tax.value_or(Decimal()), kRankedDecimals)
        .divided_by(entry.measure->amount * Decimal(line.quantity), currency.digits() + kExtraUnitDecimals);
  });
}

void cost_entry(Entry& entry, const BuyerOptions& buyer, const CostBasis& basis) {
  const Offer& offer = *entry.offer;
  const RetailerReply& reply = entry.source->reply;
  entry.reason = reason_before_cost(entry, buyer);
  entry.cost.reset();
  if (offer.price) {
    const std::int64_t pack_size = entry.judgement->pack_is_asked_for ? 1 : entry.judgement->pack_size;
    const auto cost = cheapest_order(offer, reply.terms, buyer.quantity, pack_size, basis);
    if (cost) entry.cost = *cost;
    if (!cost) entry.set_aside(cost.error());
  }
  entry.is_old = source_is_outdated(entry, basis.time);
  entry.set(Caveat::kShippingUnknown, entry.cost && !entry.cost->order.shipping);
  entry.set(Caveat::kTaxUnknown, entry.cost && !entry.cost->order.of_unknown_tax.is_zero());
  entry.set(Caveat::kAvailabilityUnknown, offer.availability == Availability::kUnknown && !offer.stock);
  entry.set(Caveat::kFromPrice, offer.from_price);
  entry.set(Caveat::kIdentifierAmbiguous, offer.identifier_ambiguous);
  entry.set(Caveat::kSpelling, entry.match.corrected_spelling);
  entry.set(Caveat::kStale, reply.stale || reply.too_old || offer.stale_since);
}

void convert_entry(Entry& entry, Currency currency, const CostBasis& basis) {
  entry.total.reset();
  if (entry.offer->currency != currency) {
    entry.conversion = basis.rates->conversion(entry.offer->currency, currency);
    if (!entry.conversion) {
      entry.set_aside(Reason::kNoExchangeRate);
      return;
    }
    const auto age = std::chrono::floor<days>(basis.time) - entry.conversion->date.value_or(basis.time);
    entry.set(Caveat::kStaleRate, age > kRateStaleAfter);
    entry.is_old = entry.is_old || age > kRateOutdatedAfter;
  }
  if (!entry.cost) return;
  try {
    const Decimal subtotal = entry.cost->order.subtotal();
    entry.ranked_total = entry.converted(subtotal, kRankedDecimals);
    entry.total = entry.converted(subtotal, currency.digits());
  } catch (const std::overflow_error&) {
    entry.set_aside(Reason::kSuspectPrice);
  }
}

}  // namespace pb::ranking
