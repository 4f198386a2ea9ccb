#pragma once

#include "common/domain/matching/judgement.h"
#include "common/domain/ranking/costing.h"

namespace pb::ranking {

// An offer with all that can be said of it before other retailers have answered.
struct Appraisal : matching::Judgement {
  std::string retailer;
  Offer offer;
  UtcTime observed_at;
  std::optional<Cost> cost;
  std::vector<Caveat> caveats;
  // Nothing if it can win.
  std::optional<Reason> reason;
};

// Matches and costs one retailer's offers.
std::vector<Appraisal> appraise(std::string_view retailer, RetailerReply reply, const matching::Matcher& matcher,
                                const BuyerOptions& buyer, const Rates& rates);

}  // namespace pb::ranking
