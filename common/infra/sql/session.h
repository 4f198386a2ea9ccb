#pragma once

#include <concepts>
#include <cstdint>
#include <variant>

#include "common/infra/sql/connection.h"

namespace pb::sql {

// What `$1`, `$2` and so on stand for in a statement. Text must outlive the statement's run.
struct Argument {
  Argument(std::string_view text) : value(text) {}
  Argument(const std::string& text) : value(std::string_view(text)) {}
  Argument(const char* text) : value(std::string_view(text)) {}
  Argument(std::integral auto number) : value(static_cast<std::int64_t>(number)) {}
  Argument(double number) : value(number) {}
  // As Unix seconds.
  Argument(UtcTime time) : value(time.time_since_epoch().count()) {}
  template <typename T>
  Argument(const std::optional<T>& maybe) {
    if (maybe) value = Argument(*maybe).value;
  }

  // NULL by default.
  std::variant<std::monostate, std::int64_t, double, std::string_view> value;
};

using Arguments = std::initializer_list<Argument>;

// A connection for reading and writing a database that this program owns. The same statements run on SQLite and on
// PostgreSQL. Everything throws DatabaseError, after which the session must be dropped; that undoes an open
// transaction. One thread may use it at a time.
class Session {
 public:
  // No call waits longer than this for a server or a lock.
  static constexpr Seconds kPatience = 10s;

  Session() = default;
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  virtual ~Session() = default;

  // Runs one statement, and gives its rows.
  virtual std::vector<Row> run(std::string_view statement, Arguments arguments = {}) = 0;
  // Runs statements that are separated by semicolons, for as long as they take.
  virtual void run_script(const std::string& script) = 0;
  // Waits until no other session is between begin() and commit(), so that transactions never interleave.
  virtual void begin() = 0;
  // Returns once the transaction is on disk.
  void commit() { run("COMMIT"); }
  virtual bool has_table(std::string_view name) = 0;
  // False once the server has closed the connection.
  virtual bool is_open() = 0;
};

// A SQLite file and its folder are made if need be, for this user alone.
std::unique_ptr<Session> open_sqlite_session(const std::string& path);
std::unique_ptr<Session> open_postgres_session(const Database& database);

}  // namespace pb::sql
