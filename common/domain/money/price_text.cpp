#include "common/domain/money/price_text.h"

#include <string>
#include <vector>

#include "common/domain/money/amounts.h"
#include "common/domain/money/currency_signs.h"
#include "common/domain/money/numeral.h"
#include "common/domain/money/price_choice.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb {
namespace {

constexpr int kDecimalsKept = 6;
constexpr Decimal kPriceMax(999'999'999'999);

// What a currency says of three digits after a lone separator.
enum class ThreeDigits : std::uint8_t { kThousands, kProbablyThousands, kDecimals, kUnclear };

ThreeDigits three_digits_in(Currency currency, char mark) {
  const std::string_view code = currency.code();
  // These have decimals in name only.
  if (currency.digits() == 0 || is_one_of(code, {"COP", "IDR", "IQD", "IRR", "LAK", "LBP", "UZS"}))
    return ThreeDigits::kThousands;
  if (currency.digits() >= 3)
    return mark == '.' || is_one_of(code, {"TND", "LYD"}) ? ThreeDigits::kDecimals : ThreeDigits::kProbablyThousands;
  // Those who pay in these never group with a point.
  if (is_one_of(code, {"USD", "GBP"})) return mark == ',' ? ThreeDigits::kThousands : ThreeDigits::kUnclear;
  return ThreeDigits::kProbablyThousands;
}

Result<Money> checked(const Decimal& number, const PriceContext& context, std::string_view text) {
  if (number.is_negative()) return Error{cat(quote(text), " is negative")};
  if (number > kPriceMax) return Error{cat(quote(text), " is too large")};
  const Decimal amount = (number.rounded(2 * kDecimalsKept) * context.worth).rounded(kDecimalsKept);
  if (amount > kPriceMax) return Error{cat(quote(text), " is too large")};
  if (!context.currency) return Error{cat(quote(text), " names no currency; set `currency`")};
  return Money{amount, *context.currency};
}

// As programs write very small numbers: "8.7e-05". The sign tells it from "1e50", which may be 1 euro 50.
bool is_scientific(std::string_view text) {
  const std::size_t sign = text.find_first_of("+-");
  return sign != std::string::npos && sign > 0 && Decimal::parse(text).has_value();
}

// The value of a numeral, which adds to the evidence. An error completes a sentence about the text.
Result<Decimal> value_of(std::string_view digits, const PriceContext& context, MarkEvidence& evidence,
                         bool& is_guessed) {
  const auto numeral = read_numeral(digits);
  if (!numeral) return Error{"is not a number"};
  evidence.points += numeral->proven_mark == '.' ? 1U : 0U;
  evidence.commas += numeral->proven_mark == ',' ? 1U : 0U;
  evidence.whole_hundreds += digits.size() == 3 && all_digits(digits) ? 1U : 0U;
  if (numeral->ambiguous_mark == 0 || context.decimal_mark != 0) return numeral->value_given(context.decimal_mark);
  ++evidence.unsettled;
  if (!context.currency || context.worth != Decimal(1)) return numeral->value;
  const ThreeDigits reading = three_digits_in(*context.currency, numeral->ambiguous_mark);
  if (reading == ThreeDigits::kUnclear) {
    return Error{
        cat("can mean ", numeral->value.to_string(), " or ", numeral->value.shifted(3).to_string(), "; set `locale`")};
  }
  is_guessed = reading == ThreeDigits::kProbablyThousands;
  return reading == ThreeDigits::kDecimals ? numeral->value.shifted(3) : numeral->value;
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
  const auto refusal = [&](std::string_view why) { return Error{cat(quote(text), ' ', why)}; };
  if (text.size() > kPriceTextBytesMax) return refusal("is too long for a price");
  ChosenPrice chosen;
  std::string folded;
  if (!text.empty() && numeral_length(text) == text.size()) {
    chosen.amount.numeral = text;
  } else if (is_scientific(text)) {
    return read_numeric_price(text, context);
  } else {
    folded = tidy(fold(text));
    auto choice = choose_price(folded, context.currency);
    if (!choice) return refusal(choice.error().message);
    chosen = std::move(*choice);
  }

  const Amount& amount = chosen.amount;
  PriceContext own = context;
  if (!amount.sign.empty()) {
    const auto written = denomination_of_sign(amount.sign, context.currency);
    if (!written) return written.error();
    own.currency = written->currency;
    own.worth = written->worth;
    // Shops write "0.99p" for 99 pence.

    if (own.worth < Decimal(1) && amount.has_cents()) return refusal("has both decimals and the sign of a minor unit");
  }
  const auto number =
      amount.value ? Result<Decimal>(*amount.value) : value_of(amount.numeral, own, evidence, chosen.price.is_guessed);
  if (!number) return refusal(number.error().message);
  const auto money = checked(*number, own, text);
  if (!money) return money.error();
  chosen.price.money = *money;
  return std::move(chosen.price);
}

Result<WrittenPrice> read_numeric_price(std::string_view digits, const PriceContext& context) {
  const auto number = Decimal::parse(digits);
  if (!number) return Error{cat(quote(digits), " is not a number of a usable size")};
  const auto money = checked(*number, context, digits);
  if (!money) return money.error();
  return WrittenPrice{*money};
}

}  // namespace pb
