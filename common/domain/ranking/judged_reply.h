#pragma once

#include <memory>

#include "common/domain/matching/judgement.h"
#include "common/domain/offer/query.h"

namespace pb::ranking {

// One retailer's reply, with all that can be said of its offers before other retailers have answered. It never
// changes, so a search and its results share it.
struct JudgedReply {
  std::string retailer;
  // Without the offers that the search's filter removes.
  RetailerReply reply;
  // These are in the order of the offers.
  std::vector<matching::Judgement> judgements;
  std::vector<std::optional<Measure>> measures;
  // How many offers the retailer sent, with those that were removed.
  std::size_t received_count = 0;
};

using JudgedReplies = std::vector<std::shared_ptr<const JudgedReply>>;

std::shared_ptr<JudgedReply> judge(std::string retailer, RetailerReply reply, const matching::Matcher& matcher,
                                   const Filter& filter);

}  // namespace pb::ranking
