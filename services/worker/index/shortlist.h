#pragma once

#include <vector>

#include "common/domain/matching/matcher.h"
#include "common/domain/offer/retailer_reply.h"

namespace pb::worker {

struct Candidate {
  Offer offer;
  matching::Match match;
  Condition condition = Condition::kNew;
};

Candidate judge(Offer offer, const matching::Matcher& matcher, bool found_by_gtin = false);

// Roughly what one unit costs delivered, to choose among equally good matches.
double rough_cost(const Offer& offer);

// Puts as many candidates on the reply as a reply may hold: the best matches first, and among equals the cheapest
// that can be bought, each condition in turn.
void shortlist(std::vector<Candidate> candidates, RetailerReply& reply);

// Whether a retailer gives one barcode to these two although they are different products.
bool misuse_barcode(const Offer& a, const Offer& b, const matching::Lexicon& lexicon);
void mark_ambiguous_barcodes(std::vector<Offer>& offers, const matching::Lexicon& lexicon);

}  // namespace pb::worker
