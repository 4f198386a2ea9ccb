#pragma once

#include <memory>
#include <span>
#include <vector>

#include "common/domain/matching/fingerprint.h"
#include "common/domain/matching/matcher.h"
#include "common/domain/matching/relation.h"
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

  // The rest is for comparing it with other offers.
  struct PiecePrice {
    double amount;
    Currency currency;
  };
  Relation relation;
  std::uint64_t seller = 0;
  // Nothing if it cannot be bought.
  std::optional<PiecePrice> piece_price;
  // The fingerprint without the barcode, for an offer that matched by an identifier.
  std::shared_ptr<const Fingerprint> wording;
};

// As the offer states it, else as its title does.
inline std::int64_t pack_size_of(const Offer& offer, const Title& title) {
  return offer.pack_size.value_or(title.pack.value_or(1));
}

// `comparison` is of the matcher's query and the offer's title.
Judgement judgement_of(const Matcher& matcher, const Offer& offer, const Comparison& comparison, const Match& match);

// The form in which a match travels from a worker to the front end.
Finding finding_of(const Match& match);

// Judges one retailer's offers, each beside the others, unless its worker has done so. The result is in the order of
// the offers.
std::vector<Judgement> judge_reply(const Matcher& matcher, const RetailerReply& reply);

// The final match of each offer, once the offers of all retailers can be seen together. The order of `judgements`
// does not change any of them. It runs just before the deadline, so it must take linear time.
std::vector<Match> settle_matches(std::span<const Judgement* const> judgements);

}  // namespace pb::matching
