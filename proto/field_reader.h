#pragma once

#include <stdexcept>
#include <string>

#include "common/domain/money/money.h"
#include "common/infra/base/enum_names.h"
#include "common/infra/base/time.h"
#include "common/infra/json/json.h"

// Checked reading of the values in a peer's JSON, for the codecs. Each throws Malformed.
namespace pb::wire {

struct Malformed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// `expected` follows "must be".
[[noreturn]] void reject(json::Value value, std::string_view expected);

// A member that has to be there.
json::Value required(json::Value object, std::string_view key);

// An absent value reads as empty.
std::string_view read_text(json::Value value, std::size_t bytes_max);
json::Value read_list(json::Value value, std::size_t length_max);

bool read_flag(json::Value value, bool fallback = false);
std::int64_t read_integer(json::Value value, std::int64_t min, std::int64_t max);
Millis read_millis(json::Value value);
// Not negative.
Decimal read_amount(json::Value value);
Currency read_currency(json::Value value);
UtcTime read_time(json::Value value);

template <typename Enum, std::size_t N>
Enum read_choice(json::Value value, const EnumNames<Enum, N>& names) {
  const auto choice = names.find(value.text());
  if (!choice) reject(value, "a known name");
  return *choice;
}

// Reads a value that may be absent or null.
template <typename Read>
auto if_present(json::Value value, const Read& read) -> std::optional<decltype(read(value))> {
  if (!value.present()) return std::nullopt;
  return read(value);
}

}  // namespace pb::wire
