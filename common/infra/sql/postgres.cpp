#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <array>

#include "common/infra/base/handle.h"
#include "common/infra/base/text.h"
#include "common/infra/sql/postgres_connect.h"

namespace pb::sql {
namespace {

using Reply = Handle<PGresult, PQclear>;

constexpr Oid kTextType = 25;
// bigint, smallint, integer, real, double precision and numeric.
constexpr std::array<Oid, 6> kNumericTypes = {20, 21, 23, 700, 701, 1700};

// Never blocks past the statement's deadline, even if the server is frozen.
class Postgres final : public Connection {
 public:
  Postgres(const Database& database, const Statement& statement)
      : connection_(connect_to_postgres(database, statement)) {
    PQsetNoticeProcessor(get(), [](void* /*unused*/, const char* /*notice*/) {}, nullptr);
  }

  bool run(const Statement& statement) override {
    // The server cancels the statement itself, so that it stops even if this connection is dropped.
    const auto time_left = std::max(std::chrono::ceil<Millis>(statement.deadline - Clock::now()), Millis(1));
    if (!command(cat("BEGIN READ ONLY; SET LOCAL statement_timeout = ", time_left.count()), statement)) return false;
    send(statement);
    std::string error;
    Row row;
    while (const Reply reply = next_reply(statement)) {
      if (PQresultStatus(reply.get()) == PGRES_FATAL_ERROR) {
        check_time(statement);
        const char* message = PQresultErrorField(reply.get(), PG_DIAG_MESSAGE_PRIMARY);
        error = message == nullptr ? PQerrorMessage(get()) : message;
      } else if (!hand_over(reply.get(), row, statement)) {
        return true;
      }
    }
    command("ROLLBACK", statement);
    if (!error.empty()) fail(error);
    return true;
  }

  // One that was left in the middle of a statement is not.
  bool is_reusable() const override {
    return PQstatus(get()) == CONNECTION_OK && PQtransactionStatus(get()) == PQTRANS_IDLE;
  }

 private:
  PGconn* get() const { return connection_.get(); }
  [[noreturn]] static void fail(std::string_view message) { throw DatabaseError("PostgreSQL: " + tidy(message)); }

  Reply next_reply(const Statement& statement) const {
    while (PQisBusy(get()) != 0) {
      await_postgres(get(), POLLIN, statement);
      if (PQconsumeInput(get()) == 0) break;
    }
    return Reply(PQgetResult(get()));
  }

  bool command(const std::string& text, const Statement& statement) const {
    bool done = PQsendQuery(get(), text.c_str()) != 0;
    while (const Reply reply = next_reply(statement)) done = done && PQresultStatus(reply.get()) == PGRES_COMMAND_OK;
    return done && PQstatus(get()) == CONNECTION_OK;
  }

  // A bound parameter has one type wherever it stands. A quoted constant takes that of each place.
  std::string constant_for(const std::optional<std::string>& value) const {
    if (!value) return "NULL";
    const Handle<char, PQfreemem> quoted(PQescapeLiteral(get(), value->data(), value->size()));
    if (!quoted) fail(PQerrorMessage(get()));
    return quoted.get();
  }

  void send(const Statement& statement) const {
    std::vector<std::string_view> names;
    std::vector<const char*> values;
    const std::string text = replace_parameters(statement.text, [&](std::string_view name) {
      const Parameter& parameter = parameter_named(name, statement);
      if (parameter.is_untyped) return cat('(', constant_for(parameter.value), ')');
      if (!has(names, name)) {
        names.push_back(name);
        values.push_back(parameter.value ? parameter.value->c_str() : nullptr);
      }
      return cat('$', std::ranges::find(names, name) - names.begin() + 1);
    });
    const std::vector<Oid> types(names.size(), kTextType);
    if (PQsendQueryParams(get(), text.c_str(), static_cast<int>(names.size()), types.data(), values.data(), nullptr,
                          nullptr, 0) == 0) {
      fail(PQerrorMessage(get()));
    }
    PQsetSingleRowMode(get());
  }

  static bool hand_over(const PGresult* reply, Row& row, const Statement& statement) {
    const int columns = PQnfields(reply);
    if (row.empty()) {
      for (int column = 0; column < columns; ++column) row.push_back({PQfname(reply, column)});
      statement.take(row);
    }
    if (PQntuples(reply) == 0) return true;
    for (int column = 0; column < columns; ++column) {
      row[static_cast<std::size_t>(column)] = {PQgetvalue(reply, 0, column),
                                               has(kNumericTypes, PQftype(reply, column))};
    }
    return statement.take(row);
  }

  PostgresHandle connection_;
};

}  // namespace

std::unique_ptr<Connection> open_postgres(const Database& database, const Statement& statement) {
  return std::make_unique<Postgres>(database, statement);
}

}  // namespace pb::sql
