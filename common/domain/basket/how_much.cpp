#include "common/domain/basket/how_much.h"

#include "common/domain/basket/list_words.h"
#include "common/domain/measure/contents.h"
#include "common/domain/money/numeral.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"

namespace pb::basket {
namespace {

Result<HowMuch> read_count(std::string_view digits) {
  const std::optional<Numeral> numeral = read_numeral(digits);
  if (numeral && numeral->ambiguous_mark != 0) {
    return Error{cat("the quantity ", quote(digits), " may mean ", numeral->value.shifted(3).to_string(), " or ",
                     numeral->value.to_string(), "; write it without a separator")};
  }
  const auto count = numeral ? numeral->value.to_integer() : std::nullopt;
  if (!count) return Error{cat("the quantity ", quote(digits), " is no whole number, and has no unit such as kg")};
  if (*count > kQuantityMax) return Error{cat("the quantity is more than ", kQuantityMax)};
  return HowMuch{*count};
}

}  // namespace

void HowMuch::apply_to(ListLine& line) const {
  line.quantity *= quantity;
  if (!amount) return;
  line.amount = amount;
  line.amount_text = amount_text;
}

std::optional<std::string_view> after_times_sign(std::string_view text) {
  for (const std::string_view sign : {"x", "X", "×", "*"}) {
    if (text.starts_with(sign)) return text.substr(sign.size());
  }
  return std::nullopt;
}

std::optional<Result<HowMuch>> read_how_much(std::string_view text) {
  text = trim(text);
  if (text.size() > kNameBytesMax) return std::nullopt;
  const std::string_view number = trim(after_times_sign(text).value_or(text));
  if (number.empty() || !is_digit(number.front())) return std::nullopt;
  const std::size_t length = numeral_length(number);
  const std::string_view rest = trim(number.substr(length));
  if (rest.empty() || after_times_sign(rest) == "" || is_word(rest, Word::kCount) || is_word(rest, Word::kContainer))
    return read_count(number.substr(0, length));
  // The reader of contents passes over words that it does not know, but here they would be lost.
  const bool has_only_a_unit = std::ranges::count(rest, ' ') <= (after_times_sign(rest) ? 2 : 0) || rest == "fl oz";
  const auto amount = has_only_a_unit ? read_contents(text) : std::nullopt;
  if (!amount) return std::nullopt;
  return HowMuch{1, std::string(text), amount};
}

}  // namespace pb::basket
