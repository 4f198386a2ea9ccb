#pragma once

#include <list>

#include "services/lib/search/search_group.h"
#include "services/lib/watching/check.h"

namespace pb::watching {

// The open checks of one thread: hundreds for the watcher, or one for a request. It runs their searches, and stores
// those that end together in one transaction. The engine and the store must outlive it.
class CheckGroup {
 public:
  enum class Urgency : std::uint8_t {
    // It waits behind searches, and may take replies from the cache.
    kScheduled,
    // Someone is waiting for it.
    kAtOnce,
  };
  struct Progress {
    // As they are now in the store.
    std::vector<store::Watch> stored;
    // The checks whose watches were changed, removed or checked by another in the meantime.
    std::size_t overtaken = 0;
    // The checks that the store failed, and its error. Nothing of them was kept.
    std::size_t lost = 0;
    std::optional<store::StoreError> error;
  };

  CheckGroup(const config::Live& settings, search::SearchEngine& engine, store::Store& store, Urgency urgency)
      : settings_(settings), engine_(engine), store_(store), urgency_(urgency), searches_(engine) {}

  void open(store::Watch watch);
  // Waits until a check has ended, or until `limit`.
  Progress advance(TimePoint limit);

  std::size_t size() const { return open_.size() + ended_.size(); }
  std::size_t count_opened_since(TimePoint time) const;
  // Lets other watchers take the open checks' watches from `until` on.
  void move_leases(sql::Session& session, UtcTime until) const;

 private:
  struct OpenCheck {
    Check check;
    TimePoint opened;
  };
  using Checks = std::list<OpenCheck>;
  struct OpenSearch {
    Checks::iterator of;
    std::string page;
  };

  void start_read(Checks::iterator open);
  void take(search::SearchResult result, Progress& progress);
  void commit(Progress& progress);

  const config::Live& settings_;
  search::SearchEngine& engine_;
  store::Store& store_;
  const Urgency urgency_;
  search::SearchGroup searches_;
  Checks open_;
  Checks ended_;
  // By the search's ID.
  std::map<std::string, OpenSearch> waiting_;
};

}  // namespace pb::watching
