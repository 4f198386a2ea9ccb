#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

#include <filesystem>
#include <map>

#include "common/infra/base/handle.h"
#include "common/infra/base/text.h"
#include "common/infra/runtime/files.h"
#include "common/infra/sql/session.h"

namespace pb::sql {
namespace {

// SQLite gives its journal files the permissions of this one.
void create_private_file(const std::string& path) {
  std::error_code ignored;
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  if (std::filesystem::create_directories(folder, ignored))
    std::filesystem::permissions(folder, std::filesystem::perms::owner_all, ignored);
  // An existing file must not be opened here: closing it would drop the locks of this process's other sessions.
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0 && errno != EEXIST) throw DatabaseError(cat("cannot create ", path, ": ", last_system_error()));
  if (file >= 0) close(file);
}

class SqliteSession final : public Session {
 public:
  explicit SqliteSession(const std::string& path) {
    create_private_file(path);
    sqlite3* opened = nullptr;
    const int status = sqlite3_open_v2(path.c_str(), &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
    database_.reset(opened);
    if (status != SQLITE_OK) throw DatabaseError(cat("SQLite: cannot open ", path, ": ", sqlite3_errmsg(opened)));
    // SQLite's own handler sleeps up to 100 ms at a time, and would let a busy writer starve the others.
    const auto wait = [](void* /*unused*/, int tries) { return Millis(tries) < kPatience ? sqlite3_sleep(1) : 0; };
    sqlite3_busy_handler(opened, wait, nullptr);
    execute("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL");
  }

  std::vector<Row> run(std::string_view statement, Arguments arguments) override {
    const Handle<sqlite3_stmt, sqlite3_reset> running(prepare(statement));
    int number = 0;
    for (const Argument& argument : arguments)
      bind(running.get(), sqlite3_bind_parameter_index(running.get(), cat('$', ++number).c_str()), argument);
    std::vector<Row> rows;
    for (int status = sqlite3_step(running.get()); status != SQLITE_DONE; status = sqlite3_step(running.get())) {
      if (status != SQLITE_ROW) fail();
      Row& row = rows.emplace_back(static_cast<std::size_t>(sqlite3_column_count(running.get())));
      for (std::size_t column = 0; column < row.size(); ++column) {
        const unsigned char* text = sqlite3_column_text(running.get(), static_cast<int>(column));
        if (text != nullptr) row[column].text = reinterpret_cast<const char*>(text);
      }
    }
    return rows;
  }

  void run_script(const std::string& script) override { execute(script.c_str()); }

  void begin() override {
    // With a write-ahead log, readers and the writer do not wait for each other. Changing to it writes to the file, so
    // it is left until here, and it does not wait for a lock, so it may have to be tried again.
    const TimePoint limit = Clock::now() + kPatience;
    while (!has_log_) {
      const int status = sqlite3_exec(database_.get(), "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr);
      has_log_ = status == SQLITE_OK;
      if (!has_log_ && (status != SQLITE_BUSY || Clock::now() > limit)) fail();
      if (!has_log_) sqlite3_sleep(1);
    }
    execute("BEGIN IMMEDIATE");
  }

  bool has_table(std::string_view name) override {
    return !run("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = $1", {name}).empty();
  }

  bool is_open() override { return true; }

 private:
  [[noreturn]] void fail() const { throw DatabaseError(cat("SQLite: ", sqlite3_errmsg(database_.get()))); }

  void execute(const char* script) const {
    if (sqlite3_exec(database_.get(), script, nullptr, nullptr, nullptr) != SQLITE_OK) fail();
  }

  sqlite3_stmt* prepare(std::string_view statement) {
    if (const auto known = prepared_.find(statement); known != prepared_.end()) return known->second.get();
    sqlite3_stmt* compiled = nullptr;
    const int size = static_cast<int>(statement.size());
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): its size goes with it.
    if (sqlite3_prepare_v2(database_.get(), statement.data(), size, &compiled, nullptr) != SQLITE_OK) fail();
    return prepared_.emplace(statement, compiled).first->second.get();
  }

  void bind(sqlite3_stmt* statement, int index, const Argument& argument) const {
    int status = SQLITE_OK;
    if (const auto* text = std::get_if<std::string_view>(&argument.value)) {
      // A null pointer would stand for NULL.
      const char* start = text->empty() ? "" : text->data();
      status = sqlite3_bind_text(statement, index, start, static_cast<int>(text->size()), nullptr);
    } else if (const auto* whole = std::get_if<std::int64_t>(&argument.value)) {
      status = sqlite3_bind_int64(statement, index, *whole);
    } else if (const auto* real = std::get_if<double>(&argument.value)) {
      status = sqlite3_bind_double(statement, index, *real);
    } else {
      status = sqlite3_bind_null(statement, index);
    }
    if (status != SQLITE_OK) fail();
  }

  Handle<sqlite3, sqlite3_close> database_;
  std::map<std::string, Handle<sqlite3_stmt, sqlite3_finalize>, std::less<>> prepared_;
  bool has_log_ = false;
};

}  // namespace

std::unique_ptr<Session> open_sqlite_session(const std::string& path) { return std::make_unique<SqliteSession>(path); }

}  // namespace pb::sql
