#pragma once

#include "common/domain/offer/retailer_reply.h"
#include "common/domain/ranking/offer_filter.h"

namespace pb::worker {

// A search's filter as a catalogue applies it before its cut. The front end applies it again with all that it knows,
// so this keeps an offer in any doubt. The filter and the terms must outlive it.
class RowFilter {
 public:
  RowFilter(const Filter& filter, const Terms& terms, UtcTime now);

  // False if it keeps every offer.
  bool is_active() const { return is_active_; }
  bool keeps(const Offer& offer) const { return words_.keeps(offer) && !is_surely_too_cheap(offer); }

 private:
  bool is_surely_too_cheap(const Offer& offer) const;

  const Filter& filter_;
  const Terms& terms_;
  const UtcTime now_;
  const ranking::OfferFilter words_;
  const bool is_active_;
};

// Roughly what a kilogram, litre, metre or piece of an offer costs at best. Only the order of such prices matters.
struct RoughMeasurePrice {
  RoughMeasurePrice() = default;
  explicit RoughMeasurePrice(const Offer& offer);

  // Whether a search that sorts by `filter.measure` can compare it.
  bool counts_for(const Filter& filter) const { return price > 0 && filter.measure.value_or(unit) == unit; }

  // Zero if the contents are not known.
  float price = 0;
  MeasureUnit unit = MeasureUnit::kKilogram;
};

}  // namespace pb::worker
