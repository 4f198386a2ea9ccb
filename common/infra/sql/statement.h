#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/infra/base/time.h"

namespace pb::sql {

// One cell of a result. NULL is empty text.
struct Value {
  std::string text;
  bool is_number = false;
};
using Row = std::vector<Value>;

// What `:name` stands for in a statement.
struct Parameter {
  std::string name;
  // Nothing is NULL.
  std::optional<std::string> value;
  // It takes the type of whatever it is compared with, be that text or a number. Otherwise it is text.
  bool is_untyped = false;
};

// Why a statement did not run to its end.
struct Failure {
  std::string message;
  bool timed_out = false;
};

// One run of a read-only statement. It belongs to the thread that runs it.
struct Statement {
  std::string text;
  std::vector<Parameter> parameters;
  TimePoint deadline;
  // Set from another thread to end the run.
  const std::atomic<bool>& cancelled;
  // Gets the names of the columns, then each row. It returns false for no more. What it throws ends the run.
  std::function<bool(const Row&)> take;

  bool must_stop() const { return cancelled || Clock::now() >= deadline; }
};

}  // namespace pb::sql
