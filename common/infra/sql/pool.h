#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "common/infra/base/mutex.h"
#include "common/infra/base/result.h"
#include "common/infra/sql/connection.h"

namespace pb::sql {

// A bounded set of connections to one database, which replaces broken ones. Any thread may call it.
// Several users share it. A user that already has a connection leaves some for those that have none, so that one
// user's hung statements do not stop the others.
class Pool {
 public:
  Pool(Database database, std::size_t user_count) : database_(std::move(database)), user_count_(user_count) {}

  // Waits for a connection, then for the rows.
  Result<void, Failure> run(const std::string& user, const Statement& statement);
  const Database& database() const { return database_; }
  void set_user_count(std::size_t count);

 private:
  class Lease;

  bool has_room_for(const std::string& user) const REQUIRES(mutex_);

  const Database database_;
  Mutex mutex_;
  std::size_t user_count_ GUARDED_BY(mutex_);
  std::condition_variable returned_;
  std::vector<std::unique_ptr<Connection>> idle_ GUARDED_BY(mutex_);
  // Only users with a connection have an entry.
  std::map<std::string, std::size_t> leases_by_user_ GUARDED_BY(mutex_);
  std::size_t leases_ GUARDED_BY(mutex_) = 0;
};

}  // namespace pb::sql
