#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "common/domain/matching/matcher.h"

namespace pb::worker {

// What the index finds an offer by: the hash of a run of letters or of digits, so that "WH-1000XM5" and "wh1000 xm5"
// have the same terms. Terms only propose offers; the matcher decides.
using Term = matching::WordKey;
using TermList = std::vector<Term>;

Term barcode_term(std::string_view gtin);

// Sorted, each once.
TermList terms_of(const matching::Title& title);

// A word of the query that the catalogue lacks, and one that it has which is one edit away.
struct Correction {
  std::string_view typed;
  std::string known;
};

// Ways to spell a query. An offer that has all its words has every term of one of them.
// `is_known` says whether any offer has a term.
std::vector<TermList> spellings_of(const matching::Title& query, const std::vector<Correction>& corrections,
                                   const std::function<bool(Term)>& is_known);

// The terms that an offer with this part number has.
TermList terms_of_code(std::string_view code);

}  // namespace pb::worker
