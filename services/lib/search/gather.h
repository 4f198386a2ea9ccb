#pragma once

#include <memory>

#include "common/domain/ranking/rank.h"
#include "services/lib/search/search_request.h"

namespace pb::search {

// One search's replies, judged as they arrive. It has no socket or clock. The lexicon must outlive it.
class Gather {
 public:
  // How asking one retailer went.
  struct Report {
    Status status = Status::kPending;
    std::string detail;
    Duration elapsed{};
    std::optional<Millis> retry_after;
    Millis age{0};
    std::size_t offer_count = 0;
    bool truncated = false;
    bool stale = false;
    Millis call_time{0};
  };

  Gather(std::string id, SearchRequest request, TimePoint arrival, const matching::Lexicon& lexicon,
         std::shared_ptr<const Rates> rates);

  // Only a retailer's first outcome counts.
  void record(std::size_t retailer, const wire::Outcome& outcome, TimePoint received);
  // When waiting must end, so that the answer can be ranked and written by the deadline.
  TimePoint cutoff() const;
  TimePoint deadline() const { return arrival_ + request_.deadline; }
  bool done(TimePoint now) const { return pending_ == 0 || now >= cutoff(); }
  // Gives up on the retailers that have not replied.
  void close(TimePoint now);

  // Valid until the next record().
  ranking::Ranking rank() const { return ranking::rank(replies_, request_.buyer, *rates_, matcher_); }
  bool complete() const;
  // How long the search has waited for the service itself, at most of its retailers. One busy retailer is no overload.
  Duration time_queued(TimePoint now) const;
  const std::string& id() const { return id_; }
  const SearchRequest& request() const { return request_; }
  TimePoint arrival() const { return arrival_; }
  // In the order of the request's retailers.
  const std::vector<Report>& reports() const { return reports_; }
  std::size_t malformed() const { return malformed_; }

 private:
  const std::string id_;
  SearchRequest request_;
  const TimePoint arrival_;
  const matching::Matcher matcher_;
  const std::shared_ptr<const Rates> rates_;
  std::vector<Report> reports_;
  std::vector<std::vector<ranking::Appraisal>> replies_;
  std::size_t pending_;
  std::size_t offer_count_ = 0;
  std::size_t malformed_ = 0;
};

}  // namespace pb::search
