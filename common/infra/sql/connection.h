#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "common/infra/sql/database.h"
#include "common/infra/sql/statement.h"

// What a Pool is made of. Everything here throws DatabaseError, which the pool turns into a Failure.
namespace pb::sql {

struct DatabaseError : std::runtime_error {
  explicit DatabaseError(const std::string& message, bool is_timeout = false)
      : std::runtime_error(message), timed_out(is_timeout) {}

  bool timed_out;
};

// A read-only connection. Its pool owns it, and lends it to one thread at a time.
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
// It takes no longer than the statement may.
std::unique_ptr<Connection> open_postgres(const Database& database, const Statement& statement);

// Throws if the statement is cancelled or out of time.
void check_time(const Statement& statement);
// Throws if the statement has no such parameter.
const Parameter& parameter_named(std::string_view name, const Statement& statement);

// The statement with each `:name` outside quotes and comments replaced by what `replacement` gives for the name.
std::string replace_parameters(std::string_view statement,
                               const std::function<std::string(std::string_view)>& replacement);

}  // namespace pb::sql
