#pragma once

#include "common/domain/money/decimal.h"
#include "common/infra/base/text.h"
#include "common/infra/sql/session.h"

// Converts between the store's columns and values. NULL reads as empty text, and so as zero or nothing.
namespace pb::store {

inline std::int64_t number_in(const sql::Value& cell) { return parse_integer(cell.text).value_or(0); }
inline UtcTime time_in(const sql::Value& cell) { return UtcTime(Seconds(number_in(cell))); }

inline std::optional<UtcTime> time_if_any(const sql::Value& cell) {
  return cell.text.empty() ? std::nullopt : std::optional(time_in(cell));
}

inline std::optional<std::string_view> null_if_empty(std::string_view text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

}  // namespace pb::store
