#pragma once

#include <bitset>

#include "common/domain/ranking/cheapest_order.h"
#include "common/domain/ranking/judged_reply.h"

namespace pb::ranking {

// One offer, costed and seen beside the other retailers' offers. It points into the Ranking that holds it.
struct Entry {
  const JudgedReply* source = nullptr;
  const Offer* offer = nullptr;
  const matching::Judgement* judgement = nullptr;
  // Null if the contents are not known.
  const Measure* measure = nullptr;
  matching::Match match;
  // Nothing if it can win.
  std::optional<Reason> reason;
  std::bitset<kCaveatNames.all.size()> caveats;
  // Its source or its exchange rate is too old to win against a current offer.
  bool is_old = false;
  // Offers of one product have the same number. In a finished Ranking, these count from 1.
  std::size_t product = 0;
  // What sorting compares first. They are near the exact amounts, and infinite where there is none.
  double rough_total = 0;
  double rough_measure_price = 0;

  std::optional<Cost> cost;
  // Only where the offer's currency is not the result's.
  std::optional<Conversion> conversion;
  // These are in the result's currency.
  std::optional<Decimal> total;
  std::optional<Decimal> assumed_shipping;
  std::optional<Decimal> assumed_tax;
  // The total before it is rounded, with what is assumed.
  Decimal ranked_total;

  bool has(Caveat caveat) const { return caveats.test(static_cast<std::size_t>(caveat)); }
  void set(Caveat caveat, bool holds) { caveats.set(static_cast<std::size_t>(caveat), holds); }
  // The first reason stands.
  void set_aside(Reason why) { reason = reason.value_or(why); }
  UtcTime observed_at() const { return offer->stale_since.value_or(source->reply.observed_at); }

  // An amount of the offer's currency in the result's.
  Decimal converted(const Decimal& amount, int decimals) const {
    return conversion ? conversion->apply(amount, decimals) : amount.rounded(decimals);
  }
  double roughly_converted(const Decimal& amount) const {
    return amount.approximate() *
           (conversion ? conversion->to_per_euro.approximate() / conversion->from_per_euro.approximate() : 1);
  }
};

// The total for each piece received, and the goods with their tax for each kilogram, litre, metre or piece of their
// contents. They have four decimals more than the currency, and are nothing where they cannot be worked out.
std::optional<Decimal> unit_price(const Entry& entry, Currency currency);
std::optional<Decimal> measure_price(const Entry& entry, Currency currency);

// Costs the entry's offer, and sets the caveats and any reason that do not depend on the result's currency.
void cost_entry(Entry& entry, const BuyerOptions& buyer, const CostBasis& basis);
// Works out its total in the result's currency.
void convert_entry(Entry& entry, Currency currency, const CostBasis& basis);

}  // namespace pb::ranking
