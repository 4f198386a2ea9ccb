#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "common/domain/money/money.h"
#include "services/worker/reading/column.h"

// What the samples of a column say about it. Empty cells do not count, and a column without values has no property.
namespace pb::worker {

using ValueTest = std::function<bool(std::string_view)>;

bool all_values(const Column& column, const ValueTest& test);
bool most_values(const Column& column, const ValueTest& test);
bool any_value(const Column& column, const ValueTest& test);

// It has samples, and all are empty.
bool is_empty(const Column& column);

// Yes or no, 1 or 0.
bool holds_flags(const Column& column);
// "GV-10442", but not "Bench vice".
bool holds_codes(const Column& column);
bool holds_prices(const Column& column, std::optional<Currency> currency);
bool holds_currencies(const Column& column);
// "20%" or "7.7". A rate, unlike an amount of tax, does not rise with the price.
bool holds_tax_rates(const Column& column, const Column* prices);

// Whether `column` has between `low` and `high` times the other's number, in most rows that have one in both.
bool has_ratio(const Column& column, const Column& other, double low, double high);
bool has_same_values(const Column& column, const Column& other);

}  // namespace pb::worker
