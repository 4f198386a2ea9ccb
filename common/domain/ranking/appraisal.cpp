#include "common/domain/ranking/appraisal.h"

#include <stdexcept>

namespace pb::ranking {
namespace {

std::optional<Reason> reason_before_cost(const Appraisal& appraisal, const BuyerOptions& buyer) {
  const Offer& offer = appraisal.offer;
  if (buyer.condition && appraisal.condition != *buyer.condition) return Reason::kCondition;
  if (offer.availability == Availability::kPreorder || offer.availability == Availability::kBackorder) {
    return Reason::kNotYetAvailable;
  }
  if (!offer.can_be_bought()) return Reason::kOutOfStock;
  return std::nullopt;
}

void add_cost(Appraisal& appraisal, const Terms& terms, const BuyerOptions& buyer, const Rates& rates) {
  const std::int64_t per_unit = appraisal.pack_is_asked_for ? 1 : appraisal.pack_size;
  try {
    const auto cost = cheapest_order(appraisal.offer, terms, (buyer.quantity + per_unit - 1) / per_unit, buyer, rates);
    if (cost) appraisal.cost = *cost;
    if (!cost && !appraisal.reason) appraisal.reason = cost.error();
  } catch (const std::overflow_error&) {
    if (!appraisal.reason) appraisal.reason = Reason::kSuspectPrice;
  }
}

void add_caveats(Appraisal& appraisal, bool reply_is_stale) {
  const Offer& offer = appraisal.offer;
  const auto add_if = [&](bool holds, Caveat caveat) {
    if (holds) appraisal.caveats.push_back(caveat);
  };
  add_if(appraisal.cost && !appraisal.cost->shipping, Caveat::kShippingUnknown);
  add_if(offer.availability == Availability::kUnknown && !offer.stock, Caveat::kAvailabilityUnknown);
  add_if(offer.from_price, Caveat::kFromPrice);
  add_if(offer.identifier_ambiguous, Caveat::kIdentifierAmbiguous);
  add_if(appraisal.match.corrected_spelling, Caveat::kSpelling);
  add_if(reply_is_stale || offer.stale_since, Caveat::kStale);
}

}  // namespace

std::vector<Appraisal> appraise(std::string_view retailer, RetailerReply reply, const matching::Matcher& matcher,
                                const BuyerOptions& buyer, const Rates& rates) {
  std::vector<Appraisal> appraisals;
  std::vector<matching::Judgement> judgements = matching::judge_reply(matcher, reply);
  appraisals.reserve(reply.offers.size());
  for (std::size_t i = 0; i < judgements.size(); ++i) {
    Appraisal& appraisal = appraisals.emplace_back(Appraisal{std::move(judgements[i])});
    appraisal.retailer = retailer;
    appraisal.observed_at = reply.offers[i].stale_since.value_or(reply.observed_at);
    appraisal.offer = std::move(reply.offers[i]);
    appraisal.reason = reason_before_cost(appraisal, buyer);
    if (appraisal.offer.price) add_cost(appraisal, reply.terms, buyer, rates);
    add_caveats(appraisal, reply.stale);
  }
  return appraisals;
}

}  // namespace pb::ranking
