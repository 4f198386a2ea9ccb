#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

#include "common/config/config.h"
#include "common/infra/sql/connection.h"

namespace pb::worker {

// A database with a bounded pool of connections, which replaces broken ones. Thread-safe.
class Datasource {
 public:
  explicit Datasource(const config::Datasource& settings) : settings_(settings) {}

  // Waits for a connection, then for the rows. Throws SourceError.
  void run(const Statement& statement);

 private:
  class Lease;

  const config::Datasource& settings_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<Connection>> idle_;
  std::size_t leased_ = 0;
};

}  // namespace pb::worker
