#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <array>

#include "common/infra/base/handle.h"
#include "services/worker/reading/source_error.h"
#include "common/infra/sql/connection.h"

namespace pb::worker {
namespace {

using Reply = Handle<PGresult, PQclear>;

constexpr Oid kTextType = 25;
// bigint, smallint, integer, real, double precision and numeric.
constexpr std::array<Oid, 6> kNumericTypes = {20, 21, 23, 700, 701, 1700};
constexpr int kLookIntervalMs = 20;

// Never blocks past the statement's deadline, even if the server is frozen.
class Postgres final : public Connection {
 public:
  Postgres(const std::string& url, const Statement& statement) {
    const std::array<const char*, 4> keys = {"fallback_application_name", "dbname", "client_encoding", nullptr};
    const std::array<const char*, 4> values = {"pricebuster", url.c_str(), "UTF8", nullptr};
    connection_.reset(PQconnectStartParams(keys.data(), values.data(), 1));
    // The reason would quote the URL, password and all.
    if (PQhost(get()) == nullptr || PQdb(get()) == nullptr)
      throw SourceError("the datasource's `url` is not a valid PostgreSQL URL");
    for (auto state = PGRES_POLLING_WRITING; state != PGRES_POLLING_OK; state = PQconnectPoll(get())) {
      if (state == PGRES_POLLING_FAILED || PQstatus(get()) == CONNECTION_BAD) fail(PQerrorMessage(get()));
      await(state == PGRES_POLLING_READING ? POLLIN : POLLOUT, statement);
    }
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
        statement.check_time();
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
  [[noreturn]] static void fail(std::string_view message) { throw SourceError("PostgreSQL: " + tidy(message)); }

  void await(short events, const Statement& statement) const {
    pollfd wanted{PQsocket(get()), events, 0};
    do {
      statement.check_time();
    } while (poll(&wanted, 1, kLookIntervalMs) <= 0);
  }

  Reply next_reply(const Statement& statement) const {
    while (PQisBusy(get()) != 0) {
      await(POLLIN, statement);
      if (PQconsumeInput(get()) == 0) break;
    }
    return Reply(PQgetResult(get()));
  }

  bool command(const std::string& text, const Statement& statement) const {
    bool done = PQsendQuery(get(), text.c_str()) != 0;
    while (const Reply reply = next_reply(statement)) done = done && PQresultStatus(reply.get()) == PGRES_COMMAND_OK;
    return done && PQstatus(get()) == CONNECTION_OK;
  }

  void send(const Statement& statement) const {
    std::vector<std::string> names;
    const std::string text = number_parameters(statement.text, names);
    std::vector<const char*> values;
    for (const std::string& name : names) {
      const std::string* value = statement.parameter(name);
      values.push_back(value == nullptr ? nullptr : value->c_str());
    }
    const std::vector<Oid> types(names.size(), kTextType);
    if (PQsendQueryParams(get(), text.c_str(), static_cast<int>(names.size()), types.data(), values.data(), nullptr,
                          nullptr, 0) == 0) {
      fail(PQerrorMessage(get()));
    }
    PQsetSingleRowMode(get());
  }

  static bool hand_over(const PGresult* reply, Row& row, const Statement& statement) {
    const int columns = PQnfields(reply);
    if (row.cells.empty()) {
      for (int column = 0; column < columns; ++column) row.cells.push_back({PQfname(reply, column)});
      statement.take(row);
    }
    if (PQntuples(reply) == 0) return true;
    ++row.number;
    for (int column = 0; column < columns; ++column) {
      row.cells[static_cast<std::size_t>(column)] = {PQgetvalue(reply, 0, column),
                                                     has(kNumericTypes, PQftype(reply, column))};
    }
    return statement.take(row);
  }

  Handle<PGconn, PQfinish> connection_;
};

}  // namespace

std::unique_ptr<Connection> open_postgres(const std::string& url, const Statement& statement) {
  return std::make_unique<Postgres>(url, statement);
}

}  // namespace pb::worker
