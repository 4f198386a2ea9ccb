#pragma once

#include <map>

#include "services/lib/search/gather.h"
#include "services/lib/search/inbox.h"
#include "services/lib/search/search_engine.h"

namespace pb::search {

// The open searches of one thread: one for an HTTP request, or hundreds for a list. It scatters their requests, gathers
// the replies and ranks each by its deadline. Destroying it gives up those that are still open. Only one thread may
// use it at a time, and the engine must outlive it.
class SearchGroup {
 public:
  struct Progress {
    std::vector<SearchResult> finished;
    // Whether any reply came.
    bool changed = false;
  };

  // With `reports_every_reply`, advance() returns for each reply, as a stream needs.
  explicit SearchGroup(SearchEngine& engine, bool reports_every_reply = false)
      : engine_(engine), reports_every_reply_(reports_every_reply) {}
  SearchGroup(const SearchGroup&) = delete;
  SearchGroup& operator=(const SearchGroup&) = delete;
  ~SearchGroup();

  // Returns the search's ID. Its deadline counts from `arrival`. It stops waiting earlier than usual by `margin`.
  std::string open(SearchOptions options, TimePoint arrival, Duration margin = {});
  // Waits until something happens, or until `limit`.
  Progress advance(TimePoint limit);
  // What an open search has found. Nothing if ranking it now could make its final result late.
  std::optional<SearchResult> so_far(std::string_view id) const;
  bool empty() const { return searches_.empty(); }

 private:
  struct OpenSearch {
    template <typename... Arguments>
    explicit OpenSearch(Arguments&&... arguments) : gather(std::forward<Arguments>(arguments)...) {}

    Gather gather;
    // The IDs under which its rounds were sent.
    std::vector<std::string> rounds;
    Duration margin{};
    std::size_t unanswered = 0;
    bool wants_every_reply = false;
    bool asked_for_rates = false;
  };

  void send(std::size_t number, OpenSearch& search, Gather::Round round);
  void take(const Inbox::Arrival& arrival);
  void share_time();
  // Does what is due, and returns whether the search is over.
  bool step(std::size_t number, OpenSearch& search);
  SearchResult finish(OpenSearch& search);
  void cancel_requests(const OpenSearch& search);
  bool may_need_first_rates(const SearchOptions& options) const;

  SearchEngine& engine_;
  const bool reports_every_reply_;
  const std::shared_ptr<Inbox> inbox_ = std::make_shared<Inbox>();
  std::map<std::size_t, OpenSearch> searches_;
  std::size_t opened_ = 0;
};

}  // namespace pb::search
