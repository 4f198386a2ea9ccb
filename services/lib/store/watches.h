#pragma once

#include "common/domain/money/money.h"
#include "common/infra/sql/session.h"
#include "services/lib/store/definition.h"

// The statements on the table `watches`. Call them inside Store::read() or Store::write().
namespace pb::store {

struct Watch {
  std::string id;
  // The name of its API key; empty where there are none.
  std::string owner;
  UtcTime created_at;
  Definition definition;
  // Nothing until it is known. Then it never changes.
  std::optional<Currency> currency;
  std::int64_t revision = 0;
  alerting::Memory memory;
  // JSON, or empty.
  std::string best;
  // What the last check could not do; empty if all went well.
  std::string problem;
  std::int64_t last_point = 0;
  std::optional<UtcTime> checked_at;
  // Nothing while it is paused.
  std::optional<UtcTime> next_check_at;
};

void insert_watch(sql::Session& session, const Watch& watch);
// Stores it under the next revision, and ends any lease. False, and nothing is stored, if it was changed or removed
// since it was read.
bool update_watch(sql::Session& session, Watch& watch);
// With its history.
void delete_watch(sql::Session& session, std::string_view id);

std::optional<Watch> find_watch(sql::Session& session, std::string_view id);
// Oldest first, and without their memories.
std::vector<Watch> list_watches(sql::Session& session, std::string_view owner);
std::size_t count_watches(sql::Session& session, std::string_view owner);

// How many watches were due by `time` and are not being checked at `now`. It counts no further than `count_max`.
std::size_t count_due(sql::Session& session, UtcTime time, UtcTime now, std::size_t count_max);
// Takes those that have been due longest. No other watcher takes them before `until`.
std::vector<Watch> lease_due(sql::Session& session, std::size_t count_max, UtcTime now, UtcTime until);
// Does nothing if the watch has changed since it was leased.
void move_lease(sql::Session& session, const Watch& watch, UtcTime until);

}  // namespace pb::store
