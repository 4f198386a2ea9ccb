#pragma once

#include <condition_variable>
#include <type_traits>

#include "common/infra/base/mutex.h"
#include "common/infra/base/result.h"
#include "common/infra/sql/session.h"

namespace pb::store {

struct StoreError {
  std::string message;
  // The store was written by a later release, so trying again cannot help.
  bool is_too_new = false;
};

// The database of watches, their history and their alerts. It connects when first used, brings the tables up to date,
// and connects again after a failure. Work is done through read() and write(), with the statements of watches.h,
// points.h and alerts.h. A process has one, and any thread may call it.
class Store {
 public:
  explicit Store(sql::Database database) : database_(std::move(database)) {}

  // Calls `work(session)`, and gives what it returns.
  template <typename Work>
  auto read(const Work& work) {
    return run(work, Access::kRead);
  }
  // Likewise, in one transaction, which waits for those of all other threads and processes.
  template <typename Work>
  auto write(const Work& work) {
    return run(work, Access::kWrite);
  }

 private:
  enum class Access : std::uint8_t { kRead, kWrite };
  class Loan;

  template <typename Work, typename Value = std::invoke_result_t<Work, sql::Session&>>
  Result<Value, StoreError> run(const Work& work, Access access) {
    if constexpr (std::is_void_v<Value>) {
      return with_session(work, access);
    } else {
      std::optional<Value> value;
      const auto done = with_session([&](sql::Session& session) { value.emplace(work(session)); }, access);
      if (!done) return done.error();
      return std::move(*value);
    }
  }
  Result<void, StoreError> with_session(const std::function<void(sql::Session&)>& work, Access access);

  const sql::Database database_;
  Mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<sql::Session>> idle_ GUARDED_BY(mutex_);
  std::size_t loans_ GUARDED_BY(mutex_) = 0;
};

}  // namespace pb::store
