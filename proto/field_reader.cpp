#include "proto/field_reader.h"

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"

namespace pb::wire {

void reject(json::Value value, std::string_view expected) {
  throw Malformed(cat(value.key().empty() ? "a value" : cat('`', value.key(), '`'), " must be ", expected));
}

json::Value required(json::Value object, std::string_view key) {
  const json::Value value = object[key];
  if (!value.present()) throw Malformed(cat('`', key, "` is missing"));
  return value;
}

std::string_view read_text(json::Value value, std::size_t bytes_max) {
  if (value.present() && (!value.is(json::Type::kString) || value.text().size() > bytes_max)) {
    reject(value, cat("a string of at most ", bytes_max, " bytes"));
  }
  return value.text();
}

json::Value read_list(json::Value value, std::size_t length_max) {
  if (value.present() && (!value.is(json::Type::kArray) || value.size() > length_max)) {
    reject(value, cat("a list of at most ", length_max));
  }
  return value;
}

bool read_flag(json::Value value, bool fallback) {
  if (!value.present()) return fallback;
  if (!value.is(json::Type::kBool)) reject(value, "true or false");
  return value.is_true();
}

std::int64_t read_integer(json::Value value, std::int64_t min, std::int64_t max) {
  const auto number = value.integer();
  if (!number || *number < min || *number > max) reject(value, cat("a whole number from ", min, " to ", max));
  return *number;
}

Millis read_millis(json::Value value) { return Millis(read_integer(value, 0, kDurationMsMax)); }

Decimal read_amount(json::Value value) {
  const auto amount = Decimal::parse(value.text());
  if (!amount || amount->is_negative()) reject(value, "a decimal amount that is not negative");
  if (*amount >= Decimal(1'000'000'000'000'000)) reject(value, "below 10^15");
  return *amount;
}

Currency read_currency(json::Value value) {
  const auto currency = Currency::parse(value.text());
  if (!currency) reject(value, "an ISO 4217 code");
  return *currency;
}

UtcTime read_time(json::Value value) {
  const auto time = parse_time(value.text());
  if (!time) reject(value, "an RFC 3339 time");
  return *time;
}

}  // namespace pb::wire
