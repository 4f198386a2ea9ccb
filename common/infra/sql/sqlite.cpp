#include <sqlite3.h>

#include "common/infra/base/handle.h"
#include "common/infra/runtime/files.h"
#include "services/worker/reading/source_error.h"
#include "common/infra/sql/connection.h"

namespace pb::worker {
namespace {

constexpr int kStepsBetweenLooks = 1000;

class Sqlite final : public Connection {
 public:
  explicit Sqlite(const std::string& path) : path_(path), version_(file_version(path)) {
    sqlite3* opened = nullptr;
    const int status = sqlite3_open_v2(path.c_str(), &opened, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, nullptr);
    database_.reset(opened);
    if (status != SQLITE_OK) fail();
    sqlite3_limit(opened, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_limit(opened, SQLITE_LIMIT_LENGTH, static_cast<int>(kReplyBytesMax));
    sqlite3_progress_handler(
        opened, kStepsBetweenLooks, [](void* self) { return static_cast<Sqlite*>(self)->must_stop(); }, this);
    // A writer holds the file, so wait for it as long as the call may.
    const auto wait = [](void* self, int /*tries*/) {
      return static_cast<Sqlite*>(self)->must_stop() == 0 ? sqlite3_sleep(2) : 0;
    };
    sqlite3_busy_handler(opened, wait, this);
  }

  bool run(const Statement& statement) override {
    // The file may have been replaced, and this connection would go on reading the old one.
    if (file_version(path_) != version_) return false;
    running_ = &statement;
    const auto prepared = prepare(statement);
    Row row;
    const int columns = sqlite3_column_count(prepared.get());
    for (int column = 0; column < columns; ++column) row.cells.push_back({sqlite3_column_name(prepared.get(), column)});
    while (statement.take(row)) {
      const int status = sqlite3_step(prepared.get());
      if (status == SQLITE_DONE) break;
      if (status != SQLITE_ROW) fail();
      ++row.number;
      for (int column = 0; column < columns; ++column)
        row.cells[static_cast<std::size_t>(column)] = cell_of(prepared.get(), column);
    }
    return true;
  }

  bool is_reusable() const override { return true; }

 private:
  int must_stop() const { return running_->cancelled || Clock::now() >= running_->deadline ? 1 : 0; }

  [[noreturn]] void fail() const {
    if (running_ != nullptr) running_->check_time();
    throw SourceError(cat("SQLite: ", sqlite3_errmsg(database_.get())));
  }

  Handle<sqlite3_stmt, sqlite3_finalize> prepare(const Statement& statement) const {
    sqlite3_stmt* compiled = nullptr;
    const char* rest = nullptr;
    if (sqlite3_prepare_v2(database_.get(), statement.text.c_str(), -1, &compiled, &rest) != SQLITE_OK) fail();
    Handle<sqlite3_stmt, sqlite3_finalize> prepared(compiled);
    if (compiled == nullptr || sqlite3_stmt_readonly(compiled) == 0 || sqlite3_column_count(compiled) == 0 ||
        !(trim(rest).empty() || trim(rest).starts_with("--"))) {
      throw SourceError("the statement must be one read-only query");
    }
    for (int index = 1; index <= sqlite3_bind_parameter_count(compiled); ++index) {
      const char* name = sqlite3_bind_parameter_name(compiled, index);
      const std::string* value = statement.parameter(name == nullptr ? "?" : name + 1);
      if (value != nullptr) sqlite3_bind_text(compiled, index, value->data(), static_cast<int>(value->size()), nullptr);
    }
    return prepared;
  }

  static Cell cell_of(sqlite3_stmt* prepared, int column) {
    const int type = sqlite3_column_type(prepared, column);
    if (type == SQLITE_NULL || type == SQLITE_BLOB) return {};
    return {reinterpret_cast<const char*>(sqlite3_column_text(prepared, column)), type != SQLITE_TEXT};
  }

  const std::string path_;
  const std::string version_;
  Handle<sqlite3, sqlite3_close> database_;
  const Statement* running_ = nullptr;
};

}  // namespace

std::unique_ptr<Connection> open_sqlite(const std::string& path) { return std::make_unique<Sqlite>(path); }

}  // namespace pb::worker
