#include "common/infra/sql/pool.h"

#include <algorithm>

namespace pb::sql {

// One of the pool's places, with the idle connection that came with it, if any.
class Pool::Lease {
 public:
  Lease(Pool& pool, const std::string& user, TimePoint deadline) : pool_(pool), user_(user) {
    MutexLock lock(pool_.mutex_);
    while (!pool_.has_room_for(user_)) {
      if (pool_.returned_.wait_until(lock.native(), deadline) == std::cv_status::timeout)
        throw DatabaseError("no connection came free within `timeout_ms`; raise the datasource's `pool_size`", true);
    }
    ++pool_.leases_;
    ++pool_.leases_by_user_[user_];
    if (pool_.idle_.empty()) return;
    connection = std::move(pool_.idle_.back());
    pool_.idle_.pop_back();
  }
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease() {
    if (connection && !connection->is_reusable()) connection.reset();
    const MutexLock lock(pool_.mutex_);
    if (connection) pool_.idle_.push_back(std::move(connection));
    --pool_.leases_;
    if (--pool_.leases_by_user_[user_] == 0) pool_.leases_by_user_.erase(user_);
    // The place may suit only some of those who wait.
    pool_.returned_.notify_all();
  }

  std::unique_ptr<Connection> connection;

 private:
  Pool& pool_;
  const std::string& user_;
};

void Pool::set_user_count(std::size_t count) {
  const MutexLock lock(mutex_);
  user_count_ = count;
}

bool Pool::has_room_for(const std::string& user) const {
  const std::size_t users_without = user_count_ - std::min(user_count_, leases_by_user_.size());
  const std::size_t reserved = leases_by_user_.contains(user) ? std::min(users_without, database_.pool_size / 2) : 0;
  return leases_ + reserved < database_.pool_size;
}

Result<void, Failure> Pool::run(const std::string& user, const Statement& statement) {
  try {
    Lease lease(*this, user, statement.deadline);
    check_time(statement);
    if (lease.connection && lease.connection->run(statement)) return {};
    // A SQLite file that is being written may change again between opening and running.
    for (int attempt = 0; attempt < 3; ++attempt) {
      lease.connection.reset();
      lease.connection = database_.is_postgres ? open_postgres(database_, statement) : open_sqlite(database_.location);
      if (lease.connection->run(statement)) return {};
    }
    return Failure{"the database dropped a new connection"};
  } catch (const DatabaseError& error) {
    return Failure{error.what(), error.timed_out};
  }
}

}  // namespace pb::sql
