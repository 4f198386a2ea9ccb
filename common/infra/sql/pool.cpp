#include "common/infra/sql/pool.h"

#include "services/worker/reading/source_error.h"

namespace pb::worker {

// One of the pool's places, with the idle connection that came with it, if any.
class Datasource::Lease {
 public:
  Lease(Datasource& pool, const Statement& statement) : pool_(pool) {
    std::unique_lock lock(pool_.mutex_);
    if (!pool_.returned_.wait_until(lock, statement.deadline,
                                    [&] { return pool_.leased_ < pool_.settings_.pool_size; })) {
      throw SourceError("no connection came free within `timeout_ms`; raise the datasource's `pool_size`",
                        Status::kTimeout);
    }
    ++pool_.leased_;
    if (pool_.idle_.empty()) return;
    connection = std::move(pool_.idle_.back());
    pool_.idle_.pop_back();
  }
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease() {
    if (connection && !connection->is_reusable()) connection.reset();
    const std::lock_guard lock(pool_.mutex_);
    if (connection) pool_.idle_.push_back(std::move(connection));
    --pool_.leased_;
    pool_.returned_.notify_one();
  }

  std::unique_ptr<Connection> connection;

 private:
  Datasource& pool_;
};

void Datasource::run(const Statement& statement) {
  Lease lease(*this, statement);
  statement.check_time();
  if (lease.connection && lease.connection->run(statement)) return;
  // A SQLite file that is being written may change again between opening and running.
  for (int attempt = 0; attempt < 3; ++attempt) {
    lease.connection.reset();
    lease.connection =
        settings_.is_postgres ? open_postgres(settings_.location, statement) : open_sqlite(settings_.location);
    if (lease.connection->run(statement)) return;
  }
  throw SourceError("the database dropped a new connection");
}

}  // namespace pb::worker
