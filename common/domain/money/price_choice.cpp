#include "common/domain/money/price_choice.h"

#include <string>
#include <vector>

#include "common/domain/money/numeral.h"
#include "common/domain/money/price_words.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb {
namespace {

using enum PriceWord;

// An amount that may be the price.
struct Candidate : ChosenPrice {
  // The words on either side, as spaced_words() gives them.
  std::string before;
  std::string after;
  // Why it cannot be the price; else empty.
  std::string_view objection;
};

constexpr std::string_view kNoPrice = "is not a price";
constexpr std::string_view kInstalmentOnly = "is an instalment or a recurring fee, not the whole price";

std::optional<Decimal> plain_value(const Amount& amount) {
  if (amount.value) return amount.value;
  const auto numeral = read_numeral(amount.numeral);
  return numeral ? std::optional(numeral->value) : std::nullopt;
}

// Zero unless the amount is a whole number of things.
std::int64_t count_of(const Amount& amount) {
  const auto value = amount.has_cents() ? std::nullopt : plain_value(amount);
  const std::int64_t count = value ? value->to_integer().value_or(0) : 0;
  return count <= kQuantityMax ? count : 0;
}

std::string without(PriceWord section, std::string words) {
  return price_words(section).replaced_in(std::move(words), "");
}

bool is_only(PriceWord section, const std::string& words) { return price_words(section).hold(name_key(words)); }

// The words after a "/" or "per" that starts the text; nothing if neither does.
std::optional<std::string> words_after_per(std::string_view text) {
  text = trim(text.substr(std::min(text.find_first_not_of(" .("), text.size())));
  std::string words = spaced_words(text);
  if (text.starts_with('/')) return words;
  if (!price_words(kPer).start(words) && !words.starts_with(" a ")) return std::nullopt;
  return words.substr(words.find(' ', 1));
}

// "with contract", "for members"
bool starts_with_condition(const std::string& words) {
  const bool is_linked = price_words(kWith).start(words) || price_words(kMultibuy).start(words);
  return price_words(kCondition).start(words) || (is_linked && price_words(kCondition).found_in(words));
}

void object_by_own_words(Candidate& candidate) {
  if (candidate.before.size() == 1 && candidate.after.size() == 1) return;
  const std::string before = without(kLink, candidate.before);
  const std::string after = without(kLink, candidate.after);
  if (price_words(kInstalment).start(after) || price_words(kInstalment).start(candidate.after)) {
    candidate.objection = kInstalmentOnly;
  } else if (price_words(kOtherAmountAfter).start(candidate.after) || price_words(kOtherAmountBefore).end(before)) {
    candidate.objection = "is a deposit or a saving, not the price";
  } else if (price_words(kCondition).end(without(kLabel, before)) || starts_with_condition(candidate.after)) {
    candidate.objection = "holds only on a condition, such as a contract or a membership";
  }
  // "£2.50 kg"
  if (!candidate.amount.sign.empty() && candidate.amount.after.starts_with(' ') && is_only(kMeasure, candidate.after))
    candidate.price.measure = trim(candidate.after);
  const auto unit = words_after_per(candidate.amount.after);
  if (unit && price_words(kMeasure).start(*unit)) candidate.price.measure = split_any(*unit, " ").front();
  if (unit && is_one_of(trim(*unit), {"dozen", "doz", "dz"})) candidate.price.quantity = 12;
}

// "monthly €25", unless the word belongs to the amount before it, as in "€25 monthly or €599".
void object_by_word_before(Candidate& candidate, const Candidate* previous) {
  if (candidate.before.size() == 1) return;
  if (previous != nullptr && previous->objection == kInstalmentOnly && !previous->amount.sign.empty()) return;
  if (price_words(kInstalment).end(without(kLink, candidate.before))) candidate.objection = kInstalmentOnly;
}

// Reads two neighbours of which one counts something: "12x de R$ 108,25", "2 for $5", "4.80 per 100".
void read_pair(Candidate& left, Candidate& right) {
  const bool left_counts = count_of(left.amount) > 1;
  const std::string between = without(kPieces, right.before);
  if (trim(without(kInstalment, without(kLink, right.before))) == "x" || trim(left.after) == "x") {
    if (left_counts || count_of(right.amount) > 1) left.objection = right.objection = kInstalmentOnly;
    return;
  }
  const bool is_offer =
      is_only(kMultibuy, between) || is_only(kMultibuy, without(kLabel, between)) || trim(right.amount.before) == "/";
  const bool right_is_money = !right.amount.sign.empty() || right.amount.has_cents() || right.before.size() > 1;
  if (is_offer && count_of(left.amount) > 1 && left.amount.sign.empty() && right_is_money) {
    right.price.quantity = count_of(left.amount);
    right.price.is_multibuy = true;
    left.objection = kNoPrice;
    return;
  }
  const bool states_minimum = price_words(kMinimum).end(right.before) ||
                              (is_only(kFrom, right.before) && price_words(kPieces).start(right.after));
  if (states_minimum && count_of(right.amount) > 0 && right.amount.sign.empty()) {
    left.price.min_order = count_of(right.amount);
    right.objection = kNoPrice;
    return;
  }
  const auto unit = words_after_per(left.amount.after);
  const bool is_per = (unit && unit->size() == 1) || (is_only(kMultibuy, left.after) && !left.amount.sign.empty());
  if (!is_per || count_of(right.amount) == 0 || !right.amount.sign.empty()) return;
  if (price_words(kMeasure).start(right.after)) {
    left.price.measure = cat(count_of(right.amount), ' ', split_any(right.after, " ").front());
  } else if (right.objection == kInstalmentOnly) {
    left.objection = kInstalmentOnly;
  } else {
    left.price.quantity = count_of(right.amount);
    left.price.is_multibuy = !unit;
  }
  right.objection = kNoPrice;
}

// Where the words between two amounts start to be about the second: at an open bracket, or at once if a colon ends
// them.
std::size_t start_of_next_label(std::string_view between) {
  const std::size_t bracket = between.rfind('(');
  if (bracket != std::string::npos && !contains(between.substr(bracket), ")")) return bracket;
  return trim(between).ends_with(':') ? 0 : between.size();
}

std::optional<bool> tax_label_of(const std::vector<Amount>& amounts, std::size_t index) {
  const Amount& amount = amounts[index];
  // A label before the first amount shows that all stand before theirs.
  if (says_tax_is_included(amounts.front().before)) return says_tax_is_included(amount.before);
  const bool is_last = index + 1 == amounts.size();
  const auto after =
      says_tax_is_included(is_last ? amount.after : amount.after.substr(0, start_of_next_label(amount.after)));
  return after ? after : says_tax_is_included(amount.before.substr(start_of_next_label(amount.before)));
}

std::vector<Candidate> read_surroundings(const std::vector<Amount>& amounts) {
  std::vector<Candidate> candidates;
  for (const Amount& amount : amounts) {
    Candidate candidate{{amount}, spaced_words(amount.before), spaced_words(amount.after)};
    candidate.price.tax_included = tax_label_of(amounts, candidates.size());
    candidate.price.is_lowest_of_several =
        price_words(kFrom).found_in(candidate.before) ||
        (!is_ascii(candidate.after[1]) && price_words(kFrom).start(candidate.after)) ||
        (amounts.size() == 1 && is_one_of(trim(amount.after), {"+", "~"}));
    object_by_own_words(candidate);
    object_by_word_before(candidate, candidates.empty() ? nullptr : &candidates.back());
    if (!candidates.empty()) read_pair(candidates.back(), candidate);
    candidates.push_back(std::move(candidate));
  }
  return candidates;
}

bool ends_range(const Candidate& upper) {
  const std::string_view between = trim(upper.amount.before);
  const bool is_dash = between.ends_with('-') || between.ends_with('~');
  return is_dash ? upper.before.size() <= 5 : !between.empty() && price_words(kRange).end(upper.before);
}

// Turns the two ends of a range into its lower one.
Result<void> merge_range(std::vector<Candidate>& candidates) {
  if (std::none_of(candidates.begin() + 1, candidates.end(), ends_range)) return {};
  Candidate& lower = candidates.front();
  const Candidate& upper = candidates.back();
  const auto low = plain_value(lower.amount);
  const auto high = plain_value(upper.amount);
  // In "10-15k" the word of magnitude belongs to both ends.
  if (candidates.size() != 2 || !low || !high || *high < *low || low->is_zero() ||
      upper.amount.value.has_value() != lower.amount.value.has_value()) {
    return Error{"is neither one price nor a range from low to high"};
  }
  if (lower.amount.sign.empty()) lower.amount.sign = upper.amount.sign;
  lower.amount.after = upper.amount.after;
  lower.after = upper.after;
  const bool is_from = lower.price.is_lowest_of_several || *low < *high;
  const auto tax_included = lower.price.tax_included ? lower.price.tax_included : upper.price.tax_included;
  lower.price = upper.price;
  lower.price.is_lowest_of_several = is_from;
  lower.price.tax_included = tax_included;
  candidates.pop_back();
  return {};
}

// Keeps the candidates that pass, unless none does.
template <typename Test>
void prefer(std::vector<Candidate>& candidates, const Test& test) {
  if (std::ranges::any_of(candidates, test)) std::erase_if(candidates, [&](const Candidate& c) { return !test(c); });
}

void narrow_to_the_price(std::vector<Candidate>& candidates) {
  prefer(candidates, [](const Candidate& c) { return !c.amount.sign.empty(); });
  prefer(candidates, [](const Candidate& c) { return !price_words(kFormer).found_in(c.before); });
  prefer(candidates, [](const Candidate& c) { return c.price.measure.empty(); });
  prefer(candidates, [](const Candidate& c) { return !c.price.is_multibuy; });
  prefer(candidates, [](const Candidate& c) {
    return !trim(c.amount.before).ends_with('+') || !price_words(kDelivery).start(c.after);
  });
  // Of two amounts, the one beside a net one has the tax in it.
  if (candidates.size() == 2 && candidates[0].price.tax_included == false && !candidates[1].price.tax_included &&
      plain_value(candidates[0].amount) < plain_value(candidates[1].amount)) {
    candidates[1].price.tax_included = true;
  }
  prefer(candidates, [](const Candidate& c) { return c.price.tax_included != false; });
  prefer(candidates, [](const Candidate& c) { return price_words(kCurrent).found_in(c.before); });
  prefer(candidates, [](const Candidate& c) { return c.price.tax_included == true; });
}

bool all_equal(const std::vector<Candidate>& candidates) {
  const auto first = plain_value(candidates.front().amount);
  return std::all_of(candidates.begin() + 1, candidates.end(),
                     [&](const Candidate& other) { return first && plain_value(other.amount) == first; });
}

// A number amid other words may be a year, a part number or a phone number, unless it looks like money.
bool looks_like_money(const Candidate& candidate) {
  const Amount& amount = candidate.amount;
  const bool has_unit = candidate.price.measure.empty() && price_words(kMeasure).start(candidate.after);
  if (has_unit && amount.sign.empty()) return false;
  const bool is_glued = !amount.before.empty() && is_letter(amount.before.back());
  if (!amount.sign.empty() || (amount.has_cents() && !is_glued)) return true;
  return candidate.price.unknown_words.empty() && !is_glued && !price_words(kInstalment).found_in(candidate.after) &&
         !price_words(kDelivery).found_in(candidate.before);
}

bool is_negative(const Amount& amount) {
  const std::string_view before = trim(amount.before);
  const bool bracketed = before == "(" && trim(amount.after) == ")";
  const bool dash_ends_label = before.size() > 1 && amount.before.ends_with("- ");
  const bool trailing_minus = amount.after == "-" && amount.numeral.find_first_of(".,") != std::string::npos;
  return bracketed || trailing_minus || (before.ends_with('-') && !dash_ends_label);
}

// An unknown word that is joined to the digits is a magnitude, unit or currency, and so changes the amount.
bool has_unknown_suffix(const Candidate& candidate, std::string_view folded) {
  const std::string_view after = candidate.amount.after;
  if (after.empty() || after.data() == folded.data() || !is_digit(*(after.data() - 1))) return false;
  std::size_t at = 0;
  if (!is_word_character(next_character(after, at))) return false;
  return price_words(kMeasure).start(candidate.after) ||
         unknown_price_words(candidate.after).starts_with(candidate.after.substr(0, candidate.after.find(' ', 1) + 1));
}

}  // namespace

Result<ChosenPrice> choose_price(std::string_view folded, std::optional<Currency> expected) {
  const auto amounts = find_amounts(folded, expected);
  if (!amounts) return amounts.error();
  if (amounts->empty()) return Error{std::string(kNoPrice)};
  const Amount& first = amounts->front();
  if (amounts->size() == 1 && trim(first.before).empty() && trim(first.after).empty()) return ChosenPrice{first};

  std::vector<Candidate> candidates = read_surroundings(*amounts);
  // What is left beside an instalment must be money in its own right, and not its count.
  const auto objected = std::ranges::find_if(
      candidates, [](const Candidate& c) { return !c.objection.empty() && c.objection != kNoPrice; });
  const std::string_view objection = objected == candidates.end() ? kNoPrice : objected->objection;
  std::erase_if(candidates, [&](const Candidate& c) {
    return !c.objection.empty() || (objection != kNoPrice && c.amount.sign.empty() && !c.amount.has_cents());
  });
  if (candidates.empty()) return Error{std::string(objection)};
  if (const auto merged = merge_range(candidates); !merged) return merged.error();
  narrow_to_the_price(candidates);
  if (!all_equal(candidates)) return Error{"holds several numbers, and none is clearly the price"};

  Candidate& chosen = candidates.front();
  if (is_negative(chosen.amount)) return Error{"is negative"};
  chosen.price.unknown_words = trim(unknown_price_words(chosen.before + chosen.after.substr(1)));
  if (!looks_like_money(chosen)) return Error{std::string(kNoPrice)};
  if (has_unknown_suffix(chosen, folded)) return Error{"has a word joined to its number that is not known"};
  return ChosenPrice{std::move(chosen.amount), std::move(chosen.price)};
}

}  // namespace pb
