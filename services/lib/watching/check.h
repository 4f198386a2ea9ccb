#pragma once

#include "services/lib/store/store.h"
#include "services/lib/watching/searches.h"

namespace pb::watching {

// One check of one watch, from its searches' results to the rows that it stores. Its CheckGroup owns it and runs its
// searches.
class Check {
 public:
  explicit Check(store::Watch watch);

  const store::Watch& watch() const { return watch_; }
  bool is_on_second_read() const { return first_reading_.has_value(); }

  // A read is so many searches.
  void begin_read(std::size_t search_count) { search_count_ = search_count; }
  // Returns whether the read is complete.
  bool take(std::string page, search::SearchResult result);
  // Decides on the complete read. Returns false if that would alert, and a second read has to agree first.
  Result<bool, store::StoreError> conclude(store::Store& store, bool brokers_up);
  // Ends a check whose searches cannot be run.
  void give_up(std::string problem);

  // Stores the watch, its points and its alerts. Nothing, and nothing is stored, if the watch has changed meanwhile.
  std::optional<store::Watch> commit(sql::Session& session) const;

 private:
  Result<void, store::StoreError> decide(store::Store& store);
  Findings::Located locate(const alerting::Candidate& candidate) const;
  void insert_source_alerts(sql::Session& session) const;

  store::Watch watch_;
  std::vector<alerting::Point> gap_;
  std::size_t search_count_ = 0;
  Findings findings_;
  Findings first_findings_;
  std::optional<alerting::Reading> first_reading_;
  alerting::Reading reading_;
  alerting::Decision decision_;
  std::string problem_;
  UtcTime time_;
};

}  // namespace pb::watching
