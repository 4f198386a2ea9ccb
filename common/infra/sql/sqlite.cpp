#include <sqlite3.h>

#include <filesystem>

#include "common/infra/base/handle.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/http/url.h"
#include "common/infra/runtime/files.h"
#include "common/infra/sql/connection.h"

namespace pb::sql {
namespace {

constexpr int kStepsBetweenStopChecks = 1000;

class Sqlite final : public Connection {
 public:
  explicit Sqlite(std::string path) : path_(std::move(path)), version_(file_version(path_)) { open(); }

  bool run(const Statement& statement) override {
    if (!is_current()) return false;
    running_ = &statement;
    const auto prepared = prepare(statement);
    Row row;
    const int columns = sqlite3_column_count(prepared.get());
    for (int column = 0; column < columns; ++column) row.push_back({sqlite3_column_name(prepared.get(), column)});
    while (statement.take(row)) {
      const int status = sqlite3_step(prepared.get());
      if (status == SQLITE_DONE) break;
      if (status != SQLITE_ROW) fail();
      for (int column = 0; column < columns; ++column)
        row[static_cast<std::size_t>(column)] = value_of(prepared.get(), column);
    }
    if (is_unlocked_ && file_version(path_) != version_)
      throw DatabaseError("SQLite: the file changed while it was read");
    return true;
  }

  bool is_reusable() const override { return true; }

 private:
  void open() {
    const std::string name = cat("file:", http::percent_encode(path_), is_unlocked_ ? "?immutable=1" : "");
    sqlite3* opened = nullptr;
    const int status =
        sqlite3_open_v2(name.c_str(), &opened, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI, nullptr);
    database_.reset(opened);
    if (status != SQLITE_OK) throw DatabaseError(cat("SQLite: cannot open ", path_, ": ", sqlite3_errmsg(opened)));
    sqlite3_limit(opened, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_limit(opened, SQLITE_LIMIT_LENGTH, static_cast<int>(kReplyBytesMax));
    const auto must_stop = [](void* self) { return static_cast<Sqlite*>(self)->running_->must_stop() ? 1 : 0; };
    sqlite3_progress_handler(opened, kStepsBetweenStopChecks, must_stop, this);
    // A writer holds the file, so wait for it as long as the call may.
    const auto wait = [](void* self, int /*tries*/) {
      return static_cast<Sqlite*>(self)->running_->must_stop() ? 0 : sqlite3_sleep(2);
    };
    sqlite3_busy_handler(opened, wait, this);
  }

  // After the file was replaced, this connection would go on reading the old one. Without locks, it would also miss
  // what a new writer logs.
  bool is_current() const { return file_version(path_) == version_ && !(is_unlocked_ && has_logged_changes()); }

  bool has_logged_changes() const {
    std::error_code error;
    const char* log = sqlite3_filename_wal(sqlite3_db_filename(database_.get(), "main"));
    return std::filesystem::file_size(log, error) > 0 && !error;
  }

  // In WAL mode even a reader has to create two files beside the database, unless a writer has done so.
  bool lacks_wal_files() const {
    const int code = sqlite3_extended_errcode(database_.get());
    return !is_unlocked_ && (code == SQLITE_CANTOPEN || code == SQLITE_READONLY_DIRECTORY ||
                             code == SQLITE_READONLY_CANTINIT || code == SQLITE_READONLY_RECOVERY);
  }

  [[noreturn]] void fail() const {
    check_time(*running_);
    throw DatabaseError(cat("SQLite: ", sqlite3_errmsg(database_.get())));
  }

  Handle<sqlite3_stmt, sqlite3_finalize> prepare(const Statement& statement) {
    sqlite3_stmt* compiled = nullptr;
    const char* rest = nullptr;
    while (sqlite3_prepare_v2(database_.get(), statement.text.c_str(), -1, &compiled, &rest) != SQLITE_OK) {
      if (!lacks_wal_files()) fail();
      if (has_logged_changes()) {
        throw DatabaseError(
            "SQLite: the database has changes in its -wal file, which cannot be read without its -shm file; make "
            "both readable, make the folder writable, or run `PRAGMA wal_checkpoint(TRUNCATE)` on it");
      }
      // The main file holds everything, so it can be read without locks.
      is_unlocked_ = true;
      open();
    }
    Handle<sqlite3_stmt, sqlite3_finalize> prepared(compiled);
    if (compiled == nullptr || sqlite3_stmt_readonly(compiled) == 0 || sqlite3_column_count(compiled) == 0 ||
        !(trim(rest).empty() || trim(rest).starts_with("--"))) {
      throw DatabaseError("the statement must be one read-only query");
    }
    for (int index = 1; index <= sqlite3_bind_parameter_count(compiled); ++index) {
      const char* name = sqlite3_bind_parameter_name(compiled, index);
      const auto& value = parameter_named(name == nullptr ? "?" : name + 1, statement).value;
      if (value) sqlite3_bind_text(compiled, index, value->data(), static_cast<int>(value->size()), nullptr);
    }
    return prepared;
  }

  static Value value_of(sqlite3_stmt* prepared, int column) {
    const int type = sqlite3_column_type(prepared, column);
    if (type == SQLITE_NULL || type == SQLITE_BLOB) return {};
    return {reinterpret_cast<const char*>(sqlite3_column_text(prepared, column)), type != SQLITE_TEXT};
  }

  const std::string path_;
  const std::string version_;
  Handle<sqlite3, sqlite3_close> database_;
  bool is_unlocked_ = false;
  const Statement* running_ = nullptr;
};

}  // namespace

std::unique_ptr<Connection> open_sqlite(const std::string& path) { return std::make_unique<Sqlite>(path); }

}  // namespace pb::sql
