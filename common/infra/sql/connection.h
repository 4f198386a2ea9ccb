#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>

#include "common/domain/offer/query.h"
#include "common/infra/base/time.h"
#include "services/worker/reading/table_reader.h"

namespace pb::worker {

// One run of the user's statement.
struct Statement {
  const std::string& text;
  const Query& query;
  TimePoint deadline;
  // Set from another thread to end the run.
  const std::atomic<bool>& cancelled;
  // Gets the names of the columns, then each row. Returns false for no more.
  std::function<bool(const Row&)> take;

  // The value of :query, :gtin, :mpn or :brand; null, and so NULL, if the search has none. Throws for another name.
  const std::string* parameter(std::string_view name) const;
  // Throws if the run is cancelled or out of time.
  void check_time() const;
};

// A read-only connection, for one thread at a time. Everything throws SourceError.
class Connection {
 public:
  Connection() = default;
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  virtual ~Connection() = default;

  // False if the connection had broken while it was idle, and nothing was run.
  virtual bool run(const Statement& statement) = 0;
  virtual bool is_reusable() const = 0;
};

std::unique_ptr<Connection> open_sqlite(const std::string& path);
std::unique_ptr<Connection> open_postgres(const std::string& url, const Statement& statement);

// A statement for PostgreSQL: each `:name` outside quotes and comments becomes `$n`, and `names` lists them in order.
std::string number_parameters(std::string_view statement, std::vector<std::string>& names);

}  // namespace pb::worker
