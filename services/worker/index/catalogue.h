#pragma once

#include <deque>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/domain/matching/candidates.h"
#include "common/domain/offer/retailer_reply.h"
#include "services/worker/index/rough_cost.h"
#include "services/worker/index/row_filter.h"
#include "services/worker/index/terms.h"

namespace pb::worker {

// A retailer's whole range in memory, with an index of its words and statistics of how it uses them. One thread adds
// every offer and then seals it; after that any number of threads may search it.
class Catalogue {
 public:
  // The lexicon must outlive it.
  explicit Catalogue(const matching::Lexicon& lexicon) : lexicon_(lexicon) {}

  void add(const Offer& offer);
  void seal();

  std::size_t size() const { return rows_.size(); }
  // Fills in the reply's offers, each with its finding, and whether there were more. It must have its terms already.
  // `now` tells which sales run.
  void search(const Query& query, RetailerReply& reply, UtcTime now = utc_now()) const;

  // For fitting the model: the candidates of a search before the model is asked, and the offers with most of the
  // query's rare words.
  matching::Assessment assess(const Query& query, std::vector<Offer>& offers) const;
  std::vector<Offer> nearest(const Query& query, std::size_t count) const;

 private:
  static constexpr std::uint32_t kNoSale = UINT32_MAX;
  // A sale that starts or ends at some time, and so can change which rows are the cheapest.
  struct DatedSale {
    UtcTime from;
    UtcTime until;
    RoughCosts costs;
  };
  struct Row {
    // The offer in its wire form, which is a third of its size as a struct.
    std::string_view encoded;
    RoughCosts costs{};
    // An index into sales_.
    std::uint32_t sale = kNoSale;
    // An index into categories_.
    std::uint32_t category = 0;
    RoughMeasurePrice measure_price;
    // The length of its title.
    std::uint16_t tokens = 0;
    Condition condition = Condition::kNew;
    bool can_be_bought = false;
    bool is_accessory = false;
    bool identifier_ambiguous = false;
  };
  class Search;

  std::string_view keep(std::string_view text);
  Offer offer_at(std::uint32_t row) const;
  const RoughCosts& costs_of(std::uint32_t row, UtcTime now) const;
  std::span<const std::uint32_t> rows_with(Term term) const;
  void mark_ambiguous_barcodes();

  const matching::Lexicon& lexicon_;
  std::deque<std::string> blocks_;
  std::vector<Row> rows_;
  std::vector<DatedSale> sales_;
  // Each category that an offer has, with its number.
  std::unordered_map<std::string, std::uint32_t> categories_;
  matching::WordStatistics statistics_;
  // Until sealed: a term in the upper half and a row in the lower.
  std::vector<std::uint64_t> pairs_;
  TermList barcodes_;
  // Once sealed: the rows of terms_[i] start at starts_[i] in postings_.
  TermList terms_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> postings_;
};

}  // namespace pb::worker
