#include <libpq-fe.h>
#include <poll.h>

#include <array>
#include <charconv>

#include "common/infra/base/handle.h"
#include "common/infra/base/text.h"
#include "common/infra/sql/postgres_connect.h"
#include "common/infra/sql/session.h"

namespace pb::sql {
namespace {

// Any number would do, but every release must use the same.
constexpr std::int64_t kWriterLock = 0x7072696365;

std::optional<std::string> text_of(const Argument& argument) {
  if (const auto* text = std::get_if<std::string_view>(&argument.value)) return std::string(*text);
  if (const auto* whole = std::get_if<std::int64_t>(&argument.value)) return std::to_string(*whole);
  const auto* real = std::get_if<double>(&argument.value);
  if (real == nullptr) return std::nullopt;
  std::array<char, 32> digits{};
  return std::string(digits.begin(), std::to_chars(digits.begin(), digits.end(), *real).ptr);
}

class PostgresSession final : public Session {
 public:
  explicit PostgresSession(const Database& database) : connection_(connect(database)) {
    PQsetNoticeProcessor(get(), [](void* /*unused*/, const char* /*notice*/) {}, nullptr);
    PQsetnonblocking(get(), 1);
    // A process that freezes in a transaction must not hold up the others. Each statement must see what was committed
    // before it, whatever the server's default. Rows in order come from an index, even where the statistics are old.
    const auto patience = Millis(kPatience).count();
    execute(cat("SET statement_timeout = ", patience, "; SET idle_in_transaction_session_timeout = ", patience / 2,
                "; SET default_transaction_isolation = 'read committed'; SET enable_sort = off; SET jit = off"),
            kPatience);
  }

  std::vector<Row> run(std::string_view statement, Arguments arguments) override {
    std::vector<std::optional<std::string>> texts;
    std::vector<const char*> values;
    texts.reserve(arguments.size());
    for (const Argument& argument : arguments) {
      const auto& text = texts.emplace_back(text_of(argument));
      values.push_back(text ? text->c_str() : nullptr);
    }
    return receive(PQsendQueryParams(get(), std::string(statement).c_str(), static_cast<int>(values.size()), nullptr,
                                     values.data(), nullptr, nullptr, 0),
                   kPatience);
  }

  void run_script(const std::string& script) override { execute("SET LOCAL statement_timeout = 0; " + script, 24h); }

  void begin() override { execute(cat("BEGIN; SELECT pg_advisory_xact_lock(", kWriterLock, ')'), kPatience); }

  bool has_table(std::string_view name) override {
    return !run("SELECT 1 FROM pg_class WHERE relname = $1 AND pg_table_is_visible(oid)", {name}).empty();
  }

  // An idle connection has nothing to read, unless the server is saying goodbye.
  bool is_open() override {
    pollfd socket{PQsocket(get()), POLLIN, 0};
    return PQstatus(get()) == CONNECTION_OK && poll(&socket, 1, 0) == 0;
  }

 private:
  PGconn* get() const { return connection_.get(); }
  [[noreturn]] static void fail(std::string_view message) { throw DatabaseError("PostgreSQL: " + tidy(message)); }
  [[noreturn]] static void fail_as_silent() { fail("the server does not answer"); }

  static PostgresHandle connect(const Database& database) {
    const std::atomic<bool> cancelled = false;
    try {
      return connect_to_postgres(database, {.deadline = Clock::now() + kPatience / 2, .cancelled = cancelled});
    } catch (const DatabaseError& error) {
      if (error.timed_out) fail_as_silent();
      throw;
    }
  }

  void execute(const std::string& script, Duration patience) { receive(PQsendQuery(get(), script.c_str()), patience); }

  void await(short events, TimePoint deadline) const {
    pollfd socket{PQsocket(get()), events, 0};
    while (poll(&socket, 1, static_cast<int>(Millis(1s).count())) <= 0) {
      if (Clock::now() >= deadline) fail_as_silent();
    }
    if (PQconsumeInput(get()) == 0) fail(PQerrorMessage(get()));
  }

  std::vector<Row> receive(int was_sent, Duration patience) const {
    if (was_sent == 0) fail(PQerrorMessage(get()));
    const TimePoint deadline = Clock::now() + patience;
    while (PQflush(get()) == 1) await(POLLIN | POLLOUT, deadline);
    std::vector<Row> rows;
    while (true) {
      while (PQisBusy(get()) != 0) await(POLLIN, deadline);
      const Handle<PGresult, PQclear> reply(PQgetResult(get()));
      if (!reply) return rows;
      if (PQresultStatus(reply.get()) == PGRES_FATAL_ERROR) {
        const char* message = PQresultErrorField(reply.get(), PG_DIAG_MESSAGE_PRIMARY);
        fail(message == nullptr ? PQerrorMessage(get()) : message);
      }
      for (int index = 0; index < PQntuples(reply.get()); ++index) {
        Row& row = rows.emplace_back();
        for (int column = 0; column < PQnfields(reply.get()); ++column)
          row.push_back({PQgetvalue(reply.get(), index, column)});
      }
    }
  }

  PostgresHandle connection_;
};

}  // namespace

std::unique_ptr<Session> open_postgres_session(const Database& database) {
  return std::make_unique<PostgresSession>(database);
}

}  // namespace pb::sql
