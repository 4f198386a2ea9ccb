#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "common/domain/matching/matcher.h"
#include "common/domain/offer/retailer_reply.h"
#include "services/worker/index/terms.h"

namespace pb::worker {

// A retailer's whole range, in memory. Rows are numbered by rising price, so the first that an index list holds are
// the cheapest. Add every offer, then seal it; after that any number of threads may search it.
class Catalogue {
 public:
  // The lexicon must outlive it.
  explicit Catalogue(const matching::Lexicon& lexicon) : lexicon_(lexicon) {}

  void add(const Offer& offer);
  void seal();

  std::size_t size() const { return rows_.size(); }
  // Fills in the reply's offers, and whether there were more.
  void search(const Query& query, RetailerReply& reply) const;

 private:
  struct Row {
    // The offer in its wire form, which is a third of its size as a struct.
    std::string_view encoded;
    float cost = 0;
    Condition condition = Condition::kNew;
    bool can_be_bought = false;
    bool is_accessory = false;
    bool identifier_ambiguous = false;
  };
  class Search;

  std::string_view keep(std::string_view text);
  Offer offer_at(std::uint32_t row) const;
  std::span<const std::uint32_t> rows_with(Term term) const;
  void mark_ambiguous_barcodes();

  const matching::Lexicon& lexicon_;
  std::deque<std::string> blocks_;
  std::vector<Row> rows_;
  // Until sealed: a term in the upper half and a row in the lower.
  std::vector<std::uint64_t> pairs_;
  TermList barcodes_;
  // Once sealed: the rows of terms_[i] start at starts_[i] in postings_.
  TermList terms_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> postings_;
};

}  // namespace pb::worker
