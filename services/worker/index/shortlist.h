#pragma once

#include <vector>

#include "common/domain/matching/judgement.h"
#include "common/domain/offer/filter.h"
#include "common/domain/offer/retailer_reply.h"

namespace pb::worker {

struct Candidate {
  Offer offer;
  matching::Judgement judgement;
};

// Puts as many candidates on the reply as a reply may hold: the best matches first, and among equals the cheapest
// that can be bought at `now`, each condition in turn. Those that are cheapest only in bulk keep a place too.
// Where the filter sorts by price per measure, that stands in for the cost.
void shortlist(std::vector<Candidate> candidates, const Filter& filter, UtcTime now, RetailerReply& reply);

// Does that for the offers of a live reply that has too many.
void shorten(const matching::Matcher& matcher, UtcTime now, RetailerReply& reply);

// Whether a retailer gives one barcode to these two although they are different products.
bool misuse_barcode(const Offer& a, const Offer& b, const matching::Lexicon& lexicon);
void mark_ambiguous_barcodes(std::vector<Offer>& offers, const matching::Lexicon& lexicon);

}  // namespace pb::worker
