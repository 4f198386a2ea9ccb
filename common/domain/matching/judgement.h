#pragma once

#include <span>
#include <vector>

#include "common/domain/matching/fingerprint.h"
#include "common/domain/matching/matcher.h"
#include "common/domain/offer/retailer_reply.h"

namespace pb::matching {

// All that ranking needs to know about what product an offer is. It owns its data.
struct Judgement {
  Match match;
  Fingerprint fingerprint;
  Condition condition = Condition::kNew;
  // The pieces in one sales unit.
  std::int64_t pack_size = 1;
  // The query names this very pack, so the buyer's quantity counts packs and not pieces.
  bool pack_is_asked_for = false;
};

// As the offer states it, else as its title does.
inline std::int64_t pack_size_of(const Offer& offer, const Title& title) {
  return offer.pack_size.value_or(title.pack.value_or(1));
}

// Judges one retailer's offers, each beside the others. The result is in the order of the offers.
std::vector<Judgement> judge_reply(const Matcher& matcher, const RetailerReply& reply);

// The final match of each offer, once the offers of all retailers can be seen together. The order of `judgements`
// does not change any of them. It runs just before the deadline, so it must take linear time.
std::vector<Match> settle_matches(const Matcher& matcher, std::span<const Judgement* const> judgements);

}  // namespace pb::matching
