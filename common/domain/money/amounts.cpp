#include "common/domain/money/amounts.h"

#include "common/domain/money/currency_signs.h"
#include "common/domain/money/numeral.h"
#include "common/domain/money/price_words.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb {
namespace {

// Keeps a number times its magnitude within what a Decimal holds.
constexpr std::size_t kScaledNumeralBytesMax = 15;

std::string_view trim_end(std::string_view text, std::string_view characters) {
  return text.substr(0, text.find_last_not_of(characters) + 1);
}

std::string_view trim_start(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

bool is_code(std::string_view sign) { return Currency::parse(sign).has_value(); }

// Pence and cents.
bool is_minor(std::string_view sign, std::optional<Currency> expected) {
  if (sign.empty()) return false;
  const auto denomination = denomination_of_sign(sign, expected);
  return denomination && denomination->worth < Decimal(1);
}

// Moves the signs beside the number out of its surroundings. A code beats a sign, as in "$12 CAD".
void take_sign(Amount& amount, std::optional<Currency> expected) {
  for (int pass = 0; pass < 2; ++pass) {
    const std::string_view before = trim_end(amount.before, " .:");
    const std::string_view after = trim_start(amount.after, " .,-");
    std::string_view left = trailing_currency_sign(before, expected);
    std::string_view right = leading_currency_sign(after, expected);
    if (is_minor(left, expected)) left = {};
    // "p/m" is per month, "p&p" is postage and "c/u" is each.
    const std::string_view beyond = after.substr(right.size());
    const bool is_abbreviation = amount.after.starts_with(' ') && beyond.find_first_of("/&.") == 0 && beyond.size() > 1;
    if (right.size() == 1 && is_abbreviation && is_minor(right, expected)) right = {};
    if (!left.empty()) amount.before = before.substr(0, before.size() - left.size());
    if (!right.empty()) amount.after = beyond;
    for (const std::string_view sign : {left, right}) {
      if (amount.sign.empty() || (is_code(sign) && !is_code(amount.sign))) amount.sign = sign;
    }
  }
}

// The length of a "." or "-." that stands for no whole units: ".75", "-.95". The point of "Rs.75" ends a word.
std::size_t empty_units_at(std::string_view text, std::size_t at) {
  const std::string_view before = text.substr(0, at);
  const std::string_view rest = text.substr(at);
  const std::size_t dashes = std::min(rest.find_first_not_of('-'), rest.size());
  if (dashes + 1 >= rest.size() || !is_digit(rest[dashes + 1])) return 0;
  if (dashes > 0) return (rest[dashes] == '.' || rest[dashes] == ',') && !has_digit(before) ? dashes + 1 : 0;
  const bool is_apart =
      at == 0 || before.ends_with(' ') || before.ends_with('$') || before.ends_with("£") || before.ends_with("€");
  return rest[0] == '.' && is_apart ? 1 : 0;
}

std::vector<Amount> find_numerals(std::string_view text) {
  std::vector<Amount> found;
  std::size_t last_end = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t empty_units = empty_units_at(text, at);
    if (!is_digit(text[at]) && empty_units == 0) continue;
    const std::size_t start = at + (empty_units == 0 ? 0 : empty_units - 1);
    const std::size_t end = start + numeral_length(text.substr(start));
    // The digit of "m2" is part of the unit.
    const bool is_power = end == at + 1 && (text.substr(0, at).ends_with("/m") || text.substr(0, at).ends_with(" m"));
    if (!is_power && !trim(text.substr(end)).starts_with('%')) {
      const std::string_view gap = text.substr(last_end, at - last_end);
      if (!found.empty()) found.back().after = gap;
      found.push_back({cat(empty_units == 0 ? "" : "0", text.substr(start, end - start)), gap, text.substr(end)});
      last_end = end;
    }
    at = end - 1;
  }
  return found;
}

bool is_unspaced_word(std::string_view word) {
  std::size_t at = 0;
  return is_unspaced(next_character(word, at));
}

// Multiplies each number by the word after it, and adds up the parts of "1万2800".
Result<std::vector<Amount>> apply_magnitudes(const std::vector<Amount>& numerals) {
  const Error unclear{"has a word of magnitude that leaves the amount unclear"};
  std::vector<Amount> amounts;
  // That of the previous number, if this one follows it directly.
  std::optional<Magnitude> open;
  for (Amount amount : numerals) {
    const std::string_view after = trim_start(amount.after, " ");
    auto magnitude = leading_magnitude(after);
    // The "m" of "per 100 m" or "5 m for $3" is a metre.
    if (magnitude && magnitude->factor.is_zero() && numerals.size() > 1 && states_measure(cat('1', after)))
      magnitude.reset();
    if (!magnitude && !open) {
      amounts.push_back(amount);
      continue;
    }
    const auto numeral = amount.numeral.size() > kScaledNumeralBytesMax ? std::nullopt : read_numeral(amount.numeral);
    const Magnitude& nearest = magnitude ? *magnitude : *open;
    if (!numeral || nearest.factor.is_zero()) return unclear;
    if (numeral->ambiguous_mark == '.' || (numeral->ambiguous_mark == ',' && !is_unspaced_word(nearest.word)))
      return unclear;
    amount.value = numeral->value * (magnitude ? magnitude->factor : Decimal(1));
    if (magnitude) amount.after = after.substr(magnitude->word.size());
    if (magnitude && leading_magnitude(trim(amount.after))) return unclear;
    if (open) {
      // In speech "1万2" is 12,000 and "1tr200" is 1,200,000.
      const bool is_exact = magnitude || (is_unspaced_word(open->word) && amount.numeral.size() >= 3);
      if (!is_exact || *amount.value >= open->factor) return unclear;
      amount.value = *amounts.back().value + *amount.value;
      amount.before = amounts.back().before;
      amounts.pop_back();
    }
    open = trim(amount.after).empty() ? magnitude : std::nullopt;
    amounts.push_back(amount);
  }
  return amounts;
}

// "35€99" puts the sign where the decimal mark would be, and "15 руб. 50 коп." names both units.
bool are_units_and_cents(const Amount& units, const Amount& cents, std::optional<Currency> expected) {
  if (units.value || cents.value || cents.numeral.size() != 2 || !all_digits(cents.numeral)) return false;
  if (units.after.starts_with("€") && trim(units.after) == "€")
    return !contains(units.numeral, ",") && !contains(units.before, "€") && !contains(cents.after, "€");
  const std::string_view between = trim_end(trim(units.after), ".");
  return all_digits(units.numeral) && !between.empty() && leading_currency_sign(between, expected) == between &&
         !is_minor(between, expected) && is_minor(leading_currency_sign(trim(cents.after), expected), expected);
}

}  // namespace

Result<std::vector<Amount>> find_amounts(std::string_view folded, std::optional<Currency> expected) {
  auto found = apply_magnitudes(find_numerals(folded));
  if (!found) return found;
  std::vector<Amount>& amounts = *found;
  if (amounts.size() == 2 && are_units_and_cents(amounts[0], amounts[1], expected)) {
    Amount whole{cat(amounts[0].numeral, ',', amounts[1].numeral), amounts[0].before, amounts[1].after,
                 trim_end(trim(amounts[0].after), ".")};
    take_sign(whole, expected);
    return std::vector{whole};
  }
  for (Amount& amount : amounts) take_sign(amount, expected);
  return found;
}

}  // namespace pb
