#pragma once

#include "common/domain/ranking/rank.h"
#include "services/lib/search/search_options.h"

namespace pb::search {

// How asking one retailer went.
struct RetailerReport {
  Status status = Status::kPending;
  std::string detail;
  Duration elapsed{};
  std::optional<Millis> retry_after;
  // Of its prices: how long the reply was cached, or how old its file is.
  Millis age{0};
  std::size_t offer_count = 0;
  bool truncated = false;
  bool stale = false;
  // It answered, but a later page or the second round failed.
  bool partial = false;
  // The part of `elapsed` that its worker took.
  Millis call_time{0};
};

// All that one search found, uncut. It owns its data, so it may outlive the search and move to another thread.
struct SearchResult {
  std::string id;
  SearchOptions options;
  TimePoint arrival;
  // In the order of the options' retailers.
  std::vector<RetailerReport> reports;
  ranking::Ranking ranking;
  // How many workers sent a reply that could not be read.
  std::size_t malformed = 0;

  TimePoint deadline() const { return arrival + options.deadline(); }
  // Every retailer answered in full, and every offer that might have won could be compared.
  bool complete() const;
  // Says which exchange rates were missing, and how to give them; empty if none was.
  std::string detail() const;
};

// The sentences of SearchResult::detail().
std::string missing_rates(std::span<const Currency> unconverted, Currency currency);

}  // namespace pb::search
