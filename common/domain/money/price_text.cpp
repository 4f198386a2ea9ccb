#include "common/domain/money/price_text.h"

#include <string>
#include <vector>

#include "common/domain/money/currency_signs.h"
#include "common/domain/money/numeral.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb {
namespace {

constexpr int kDecimalsKept = 6;
constexpr Decimal kPriceMax(999'999'999'999);

// Words, folded, that say what a number beside them is.
constexpr std::string_view kFormerWords =
    "was rrp msrp list save saving off statt uvp vorher sparen avant economisez antes ahorra prima";
constexpr std::string_view kCurrentWords = "now sale jetzt nur maintenant ahora ora nu";
constexpr std::string_view kFromWords = "from starting ab des partir desde da vanaf fran fra od от 起";
constexpr std::string_view kNetWords = "ex exc excl excluding net netto ht";
constexpr std::string_view kInstalmentWords = "mo mth month monthly mtl monat mois mes week wk";
constexpr std::string_view kMeasureWords = "kg g l ml m lb oz liter litre";
constexpr std::string_view kDeliveryWords = "shipping delivery postage versand livraison envio";
constexpr std::string_view kScaleWords = "k m mio million millions mln lakh crore тыс млн 万 千";
constexpr std::string_view kLabelWords =
    "price our your only each ea pc pcs unit per net netto gross brutto inc incl ex excl vat tax preis stk stuck inkl "
    "zzgl mwst prix ttc ht precio iva prezzo prijs pris cena preco цена шт from ab now sale";

// One number in the text, with the text between it and its neighbours.
struct Candidate {
  std::string numeral;
  std::string_view before;
  std::string_view after;
  std::string_view sign;
};

std::vector<std::string_view> words_of(std::string_view text) { return split_any(text, " .,:;!*()[]/-+|~='\""); }

bool is_listed(std::string_view word, std::string_view list) { return has(split(list, ' '), word); }

bool mentions(std::string_view text, std::string_view list) {
  return std::ranges::any_of(words_of(text), [&](std::string_view word) { return is_listed(word, list); });
}

bool starts_with_word(std::string_view text, std::string_view list) {
  const auto words = words_of(text);
  return !words.empty() && is_listed(words.front(), list);
}

std::string_view trim_end(std::string_view text, std::string_view characters) {
  return text.substr(0, text.find_last_not_of(characters) + 1);
}

std::string_view trim_start(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

bool is_code(std::string_view sign) { return Currency::parse(sign).has_value(); }

// Moves the signs beside the number out of its surroundings. A code beats a sign, as in "$12 CAD".
void take_sign(Candidate& candidate, std::optional<Currency> expected) {
  for (int pass = 0; pass < 2; ++pass) {
    const std::string_view before = trim_end(candidate.before, " .:");
    const std::string_view after = trim_start(candidate.after, " .,-");
    const std::string_view left = trailing_currency_sign(before, expected);
    const std::string_view right = leading_currency_sign(after, expected);
    if (!left.empty()) candidate.before = before.substr(0, before.size() - left.size());
    if (!right.empty()) candidate.after = after.substr(right.size());
    for (const std::string_view sign : {left, right}) {
      if (candidate.sign.empty() || (is_code(sign) && !is_code(candidate.sign))) candidate.sign = sign;
    }
  }
}

// ".75" is a fraction, but the point of "Rs.75" ends the word.
bool starts_fraction(std::string_view text, std::size_t at) {
  if (text[at] != '.' || at + 1 == text.size() || !is_digit(text[at + 1])) return false;
  return at == 0 || text[at - 1] == ' ' || text[at - 1] == '$' || text.substr(0, at).ends_with("£") ||
         text.substr(0, at).ends_with("€");
}

std::vector<Candidate> find_candidates(std::string_view text, std::optional<Currency> expected) {
  std::vector<Candidate> found;
  std::size_t last_end = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_digit(text[at]) && !starts_fraction(text, at)) continue;
    const std::string_view gap = text.substr(last_end, at - last_end);
    if (!found.empty()) found.back().after = gap;
    last_end = at + numeral_length(text.substr(at));
    found.push_back({std::string(text.substr(at, last_end - at)), gap, text.substr(last_end)});
    at = last_end - 1;
  }
  // "35€99" puts the sign where the decimal mark would be.
  if (found.size() == 2 && found[0].after.starts_with("€") && trim(found[0].after) == "€" &&
      found[1].numeral.size() == 2 && all_digits(found[1].numeral) && !contains(found[0].numeral, ",") &&
      !contains(found[0].before, "€") && !contains(found[1].after, "€")) {
    return {{cat(found[0].numeral, ',', found[1].numeral), found[0].before, found[1].after, "€"}};
  }
  for (Candidate& candidate : found) take_sign(candidate, expected);
  return found;
}

bool is_rate(const Candidate& candidate, std::string_view units) {
  std::string_view after = trim(candidate.after);
  for (const std::string_view per : {"/", "per ", "pro ", "par ", "a ", "al "}) {
    if (after.starts_with(per)) return starts_with_word(after.substr(per.size()), units);
  }
  return false;
}

bool cannot_be_the_price(const Candidate& candidate) {
  const auto before = words_of(candidate.before);
  return trim(candidate.after).starts_with('%') || is_rate(candidate, kInstalmentWords) ||
         starts_with_word(candidate.after, "off mtl monthly") ||
         (!before.empty() && is_listed(before.back(), "save sparen economisez ahorra"));
}

// Keeps the candidates that pass, unless none does.
template <typename Test>
void prefer(std::vector<Candidate>& candidates, const Test& test) {
  if (std::ranges::any_of(candidates, test)) std::erase_if(candidates, [&](const Candidate& c) { return !test(c); });
}

bool is_range(const std::vector<Candidate>& candidates) {
  return std::any_of(candidates.begin() + 1, candidates.end(), [](const Candidate& upper) {
    return is_one_of(trim(upper.before), {"-", "~", "to", "bis", "a"});
  });
}

void narrow_to_the_price(std::vector<Candidate>& candidates) {
  prefer(candidates, [](const Candidate& c) { return !c.sign.empty(); });
  prefer(candidates, [](const Candidate& c) { return !mentions(c.before, kFormerWords); });
  prefer(candidates, [](const Candidate& c) { return !is_rate(c, kMeasureWords); });
  prefer(candidates, [](const Candidate& c) {
    return !trim(c.before).ends_with('+') || !starts_with_word(c.after, kDeliveryWords);
  });
  prefer(candidates, [](const Candidate& c) { return !starts_with_word(c.after, kNetWords); });
  prefer(candidates, [](const Candidate& c) { return mentions(c.before, kCurrentWords); });
}

bool all_equal(const std::vector<Candidate>& candidates) {
  const auto first = read_numeral(candidates.front().numeral);
  return std::all_of(candidates.begin() + 1, candidates.end(), [&](const Candidate& other) {
    const auto numeral = read_numeral(other.numeral);
    return first && numeral && numeral->value == first->value;
  });
}

// A number amid other words may be a year, a part number or a phone number, unless it looks like money.
bool looks_like_money(const Candidate& candidate) {
  if (starts_with_word(candidate.after, kScaleWords) && !trim(candidate.after).starts_with('/')) return false;
  if (!candidate.sign.empty()) return true;
  const std::string& numeral = candidate.numeral;
  const bool has_cents = numeral.size() > 3 && !is_digit(numeral[numeral.size() - 3]);
  const bool is_glued = !candidate.before.empty() && is_letter(candidate.before.back());
  if (has_cents && !is_glued) return true;
  return std::ranges::all_of(words_of(cat(candidate.before, ' ', candidate.after)),
                             [](std::string_view word) { return is_listed(word, kLabelWords); });
}

bool is_negative(const Candidate& candidate) {
  const std::string_view before = trim(candidate.before);
  const bool bracketed = before == "(" && trim(candidate.after) == ")";
  const bool dash_ends_label = before.size() > 1 && candidate.before.ends_with("- ");
  const bool trailing_minus = candidate.after == "-" && candidate.numeral.find_first_of(".,") != std::string::npos;
  return bracketed || trailing_minus || (before.ends_with('-') && !dash_ends_label);
}

Result<Candidate> choose_candidate(std::string_view folded, std::optional<Currency> expected) {
  auto candidates = find_candidates(folded, expected);
  const bool several = candidates.size() > 1;
  std::erase_if(candidates, cannot_be_the_price);
  if (candidates.empty()) return Error{"is not a price"};
  if (is_range(candidates)) return Error{"is a range, not one price"};
  if (several) narrow_to_the_price(candidates);
  if (!all_equal(candidates)) return Error{"holds several numbers, and none is clearly the price"};
  if (is_negative(candidates.front())) return Error{"is negative"};
  if (!looks_like_money(candidates.front())) return Error{"is not a price"};
  return candidates.front();
}

// Three digits after a lone separator are thousands, unless the currency has three decimals
// or those who use it never group with that mark.
bool currency_settles(Currency currency, char mark) {
  return currency.digits() < 3 && (mark == ',' || !is_one_of(currency.code(), {"USD", "GBP"}));
}

Result<WrittenPrice> checked(const Decimal& amount, std::optional<Currency> currency, std::string_view text) {
  if (amount.is_negative()) return Error{cat(quote(text), " is negative")};
  if (amount > kPriceMax) return Error{cat(quote(text), " is too large")};
  if (!currency) return Error{cat(quote(text), " names no currency; set `currency`")};
  return WrittenPrice{{amount.rounded(kDecimalsKept), *currency}};
}

// As programs write very small numbers: "8.7e-05". The sign tells it from "1e50", which may be 1 euro 50.
bool is_scientific(std::string_view text) {
  const std::size_t sign = text.find_first_of("+-");
  return sign != std::string::npos && sign > 0 && Decimal::parse(text).has_value();
}

}  // namespace

char MarkEvidence::decimal_mark() const {
  // A few odd rows do not outvote a column.
  constexpr std::size_t kMajority = 4;
  if (points > kMajority * commas) return '.';
  return commas > kMajority * points ? ',' : '\0';
}

Result<WrittenPrice> read_price(std::string_view text, const PriceContext& context, MarkEvidence& evidence) {
  text = trim(text);
  if (text.size() > kPriceTextBytesMax) return Error{cat(quote(text), " is too long for a price")};
  Candidate candidate;
  std::string folded;
  if (!text.empty() && numeral_length(text) == text.size()) {
    candidate.numeral = text;
  } else if (is_scientific(text)) {
    return read_numeric_price(text, context);
  } else {
    folded = tidy(fold(text));
    auto chosen = choose_candidate(folded, context.currency);
    if (!chosen) return Error{cat(quote(text), ' ', chosen.error().message)};
    candidate = std::move(*chosen);
  }

  std::optional<Currency> currency = context.currency;
  if (!candidate.sign.empty()) {
    const auto written = currency_of_sign(candidate.sign, context.currency);
    if (!written) return written.error();
    currency = *written;
  }
  const auto numeral = read_numeral(candidate.numeral);
  if (!numeral) return Error{cat(quote(text), " is not a number")};
  evidence.points += numeral->proven_mark == '.' ? 1U : 0U;
  evidence.commas += numeral->proven_mark == ',' ? 1U : 0U;
  if (numeral->ambiguous_mark != 0 && context.decimal_mark == 0) {
    ++evidence.unsettled;
    if (currency && !currency_settles(*currency, numeral->ambiguous_mark)) {
      return Error{cat(quote(text), " can mean ", numeral->value.to_string(), " or ",
                       numeral->value.shifted(3).to_string(), "; set `locale`")};
    }
  }
  auto price = checked(numeral->value_given(context.decimal_mark), currency, text);
  if (price && !folded.empty()) {
    price->is_lowest_of_several = mentions(candidate.before, kFromWords) || trim(candidate.after) == "起";
  }
  return price;
}

Result<WrittenPrice> read_numeric_price(std::string_view digits, const PriceContext& context) {
  const auto amount = Decimal::parse(digits);
  if (!amount) return Error{cat(quote(digits), " is not a number of a usable size")};
  return checked(*amount, context.currency, digits);
}

}  // namespace pb
