#include "services/lib/store/store.h"

#include "common/infra/base/embedded_file.h"
#include "common/infra/base/text.h"
#include "services/lib/store/cells.h"

namespace pb {
// In the order of their numbers.
std::span<const EmbeddedFile> migration_files();
}  // namespace pb

namespace pb::store {
namespace {

// A request that finds every session stuck is refused soon, so that it does not hold a thread that searches need.
constexpr Duration kWaitForSession = 3s;

struct TooNew : sql::DatabaseError {
  using DatabaseError::DatabaseError;
};

std::size_t format_of(sql::Session& session) {
  const auto format =
      static_cast<std::size_t>(number_in(session.run("SELECT max(number) FROM pricebuster_migrations").at(0).at(0)));
  if (format <= migration_files().size()) return format;
  throw TooNew(cat("the store has format ", format, " of a newer release, and this release reads only up to format ",
                   migration_files().size(), "; upgrade, or restore a backup"));
}

void migrate(sql::Session& session) {
  if (session.has_table("pricebuster_migrations") && format_of(session) == migration_files().size()) return;
  session.begin();
  session.run("CREATE TABLE IF NOT EXISTS pricebuster_migrations (number BIGINT PRIMARY KEY, ran_at BIGINT NOT NULL)");
  for (std::size_t done = format_of(session); done < migration_files().size(); ++done) {
    session.run_script(std::string(migration_files()[done].content));
    session.run("INSERT INTO pricebuster_migrations VALUES ($1, $2)", {done + 1, utc_now()});
  }
  session.commit();
}

}  // namespace

// One of the store's places for a session. The session is dropped unless its work ends well.
class Store::Loan {
 public:
  explicit Loan(Store& store) : store_(store) {
    const TimePoint limit = Clock::now() + kWaitForSession;
    MutexLock lock(store_.mutex_);
    while (store_.loans_ >= store_.database_.pool_size) {
      if (store_.returned_.wait_until(lock.native(), limit) == std::cv_status::timeout)
        throw sql::DatabaseError("all connections to the store are busy");
    }
    ++store_.loans_;
    if (store_.idle_.empty()) return;
    session_ = std::move(store_.idle_.back());
    store_.idle_.pop_back();
  }
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan() {
    if (!is_sound_) session_.reset();
    const MutexLock lock(store_.mutex_);
    if (session_) store_.idle_.push_back(std::move(session_));
    --store_.loans_;
    store_.returned_.notify_one();
  }

  sql::Session& connect() {
    if (session_ && session_->is_open()) return *session_;
    const sql::Database& database = store_.database_;
    session_ =
        database.is_postgres ? sql::open_postgres_session(database) : sql::open_sqlite_session(database.location);
    migrate(*session_);
    return *session_;
  }
  void keep() { is_sound_ = true; }

 private:
  Store& store_;
  std::unique_ptr<sql::Session> session_;
  bool is_sound_ = false;
};

Result<void, StoreError> Store::with_session(const std::function<void(sql::Session&)>& work, Access access) {
  try {
    Loan loan(*this);
    sql::Session& session = loan.connect();
    if (access == Access::kWrite) {
      session.begin();
      // A newer release may have migrated the store since this session was opened.
      format_of(session);
    }
    work(session);
    if (access == Access::kWrite) session.commit();
    loan.keep();
    return {};
  } catch (const TooNew& error) {
    return StoreError{error.what(), true};
  } catch (const sql::DatabaseError& error) {
    return StoreError{error.what()};
  }
}

}  // namespace pb::store
