#pragma once

#include <memory>

#include "services/lib/search/judged_reply_cache.h"
#include "services/lib/search/search_result.h"

namespace pb::search {

// Collects one search's replies, judges each as it arrives, and decides whom to ask in a second round. It has no
// socket or clock, and belongs to the thread that runs the search. The lexicon must outlive it.
class Gather {
 public:
  // A query for some of the search's retailers.
  struct Round {
    Query query;
    // Indexes into the options' retailers, in rising order.
    std::vector<std::size_t> retailers;
  };

  // `time_per_offer` is what ranking and writing are expected to take. A `cache` must outlive it.
  Gather(std::string id, SearchOptions options, TimePoint arrival, const matching::Lexicon& lexicon,
         Duration time_per_offer = 0us, JudgedReplyCache* cache = nullptr);

  // All retailers, or in a search by `url` only the one that reads the page.
  Round first_round() const;

  // An outcome counts only if the retailer owes one.
  void record(std::size_t retailer, const wire::Outcome& outcome, TimePoint received);

  // A search by barcode learns the product's title from the first replies. This gives the retailers that are now to be
  // asked for that title, as they found nothing. Their next outcomes count as the answers.
  // A search by `url` learns its product from the page, and this first gives all the other retailers.
  std::optional<Round> next_round(TimePoint now);
  bool may_have_second_round() const { return learns_title_ || link_step_ != LinkStep::kDone; }

  // When waiting must end, so that the answer can be ranked and written by the deadline.
  TimePoint cutoff() const;
  // Keeps more time back, for other searches that must be ranked at the same time.
  void keep_time_for_others(Duration time) { for_others_ = time; }
  // What ranking and writing its result is expected to take.
  Duration time_to_answer() const;
  // When next_round() or done() may change without another reply.
  TimePoint next_wakeup(TimePoint now) const;
  bool done(TimePoint now) const { return owed_ == 0 || now >= cutoff(); }
  // Gives up on the retailers that have not replied.
  void close(TimePoint now);

  // Whether two currencies have met, so that the result needs exchange rates.
  bool mixes_currencies() const { return mixes_currencies_; }
  std::size_t offer_count() const { return offer_count_; }
  const std::string& id() const { return id_; }
  const SearchOptions& options() const { return options_; }

  // What has been found so far.
  SearchResult result(std::shared_ptr<const Rates> rates) const;

 private:
  struct RetailerState {
    RetailerReport report;
    std::shared_ptr<const ranking::JudgedReply> reply;
    bool owes_outcome = true;
    bool asked_again = false;
  };

  // How far a search by `url` has come.
  enum class LinkStep : std::uint8_t { kReadingPage, kProductKnown, kDone };

  void learn_product(const Offer& offer);
  void leave_others_unasked(TimePoint now);
  std::vector<std::size_t> retailers_except(std::optional<std::size_t> left_out) const;
  using Judged = std::shared_ptr<const ranking::JudgedReply>;
  Result<Judged> judge_once(std::size_t retailer, const wire::Outcome& outcome, TimePoint received);
  Result<Judged> judge(std::size_t retailer, const wire::Outcome& outcome);
  void take_reply(std::size_t retailer, Judged judged, const wire::Outcome& outcome);
  void note_currencies(const RetailerReply& reply);
  void learn_title();
  TimePoint title_due() const { return arrival_ + options_.deadline() / 3; }

  const std::string id_;
  SearchOptions options_;
  const TimePoint arrival_;
  const matching::Lexicon& lexicon_;
  const Duration time_per_offer_;
  JudgedReplyCache* const cache_;
  // Never empty. A search by `url` replaces it once the product is known.
  std::unique_ptr<const matching::Matcher> matcher_;
  bool learns_title_;
  LinkStep link_step_;
  // Once a title has been learned.
  Query by_title_;
  std::optional<matching::Matcher> title_matcher_;
  std::vector<RetailerState> retailers_;
  Duration for_others_{};
  std::size_t owed_;
  std::size_t offer_count_ = 0;
  std::size_t malformed_ = 0;
  std::optional<Currency> first_currency_;
  bool mixes_currencies_ = false;
};

}  // namespace pb::search
