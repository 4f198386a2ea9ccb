#include "services/worker/reading/column_values.h"

#include <algorithm>
#include <cmath>

#include "common/domain/money/currency_signs.h"
#include "common/domain/money/price_text.h"
#include "common/domain/offer/vocabulary.h"
#include "common/infra/base/unicode.h"
#include "services/worker/reading/cell_values.h"

namespace pb::worker {
namespace {

struct Tally {
  std::size_t passed = 0;
  std::size_t all = 0;
};

Tally tally(const Column& column, const ValueTest& test) {
  Tally tally;
  if (!column.samples) return tally;
  for (const Cell& cell : *column.samples) {
    if (means_nothing(cell.text)) continue;
    ++tally.all;
    tally.passed += test(cell.text) ? 1U : 0U;
  }
  return tally;
}

std::optional<Decimal> amount_in(std::string_view text, std::optional<Currency> currency = {}) {
  MarkEvidence unused;
  const auto price = read_price(text, {currency.value_or(kEuro), '.'}, unused);
  return price ? std::optional(price->money.amount) : std::nullopt;
}

// The numbers of each row that has one in both columns.
std::vector<std::pair<Decimal, Decimal>> paired_amounts(const Column& column, const Column& other) {
  std::vector<std::pair<Decimal, Decimal>> pairs;
  for (std::size_t row = 0; column.samples && other.samples && row < column.samples->size(); ++row) {
    const auto first = amount_in(column.samples->at(row).text);
    const auto second = amount_in(other.samples->at(row).text);
    if (first && second && second->is_positive()) pairs.emplace_back(*first, *second);
  }
  return pairs;
}

}  // namespace

bool all_values(const Column& column, const ValueTest& test) {
  const Tally count = tally(column, test);
  return count.all > 0 && count.passed == count.all;
}

bool most_values(const Column& column, const ValueTest& test) {
  const Tally count = tally(column, test);
  return 2 * count.passed > count.all;
}

bool any_value(const Column& column, const ValueTest& test) { return tally(column, test).passed > 0; }

bool is_empty(const Column& column) {
  return column.samples && !any_value(column, [](std::string_view /*text*/) { return true; });
}

bool holds_flags(const Column& column) {
  return all_values(column, [](std::string_view text) { return read_yes_or_no(text) || text == "x" || text == "X"; });
}

bool holds_codes(const Column& column) {
  return most_values(column, [](std::string_view text) {
    const bool has_lower_case = std::ranges::any_of(text, [](char c) { return c >= 'a' && c <= 'z'; });
    return has_digit(text) && std::ranges::all_of(text, is_ascii) &&
           (!contains(text, " ") || (!has_lower_case && text.size() <= 12 && only_digits(text).size() > 3));
  });
}

bool holds_prices(const Column& column, std::optional<Currency> currency) {
  return !holds_flags(column) &&
         most_values(column, [&](std::string_view text) { return amount_in(text, currency).has_value(); });
}

bool holds_currencies(const Column& column) {
  return all_values(column, [](std::string_view text) {
    if (is_one_of(text, {"€", "$", "£", "¥"})) return true;
    return text == to_upper(text) && Currency::parse(text) && !leading_currency_sign(to_lower(text), {}).empty();
  });
}

bool holds_tax_rates(const Column& column, const Column* prices) {
  const auto has_percent_sign = [](std::string_view text) { return text.ends_with('%'); };
  if (most_values(column, has_percent_sign)) return true;
  const bool are_rates = all_values(column, [](std::string_view text) {
    const auto percent = read_tax_percent({std::string(text)});
    return percent && *percent <= Decimal(27) && (percent->is_zero() || *percent >= Decimal(2)) &&
           percent->rounded(1) == *percent;
  });
  if (!are_rates || holds_flags(column) || prices == nullptr) return false;
  const auto pairs = paired_amounts(column, *prices);
  const auto share = [](const auto& pair) { return pair.first.approximate() / pair.second.approximate(); };
  const bool is_one_rate = std::ranges::all_of(pairs, [&](const auto& pair) { return pair.first == pairs[0].first; });
  // A lone "4.00" beside a price of 20.00 is more likely an amount.
  if (is_one_rate) return pairs.size() > 1 || (pairs.size() == 1 && (share(pairs[0]) > 0.27 || share(pairs[0]) < 0.04));
  return std::ranges::any_of(pairs, [&](const auto& pair) { return share(pair) > 0.27; }) ||
         std::ranges::any_of(pairs, [&](const auto& pair) {
           return pair.first == pairs[0].first && std::abs(share(pair) / share(pairs[0]) - 1) > 0.1;
         });
}

bool has_ratio(const Column& column, const Column& other, double low, double high) {
  auto pairs = paired_amounts(column, other);
  std::erase_if(pairs, [](const auto& pair) { return pair.first.is_zero(); });
  const auto within = std::ranges::count_if(pairs, [&](const auto& pair) {
    const double ratio = pair.first.approximate() / pair.second.approximate();
    return ratio >= low && ratio <= high;
  });
  return 2 * within > std::ssize(pairs);
}

bool has_same_values(const Column& column, const Column& other) {
  return column.samples && other.samples && !is_empty(column) &&
         std::ranges::equal(*column.samples, *other.samples, {}, &Cell::text, &Cell::text);
}

}  // namespace pb::worker
