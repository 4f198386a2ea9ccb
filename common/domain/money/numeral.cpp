#include "common/domain/money/numeral.h"

#include <string>

#include "common/infra/base/text.h"

namespace pb {
namespace {

bool is_mark(char c) { return c == '.' || c == ','; }
char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

std::size_t digits_at(std::string_view text, std::size_t at) {
  std::size_t end = at;
  while (end < text.size() && is_digit(text[end])) ++end;
  return end - at;
}

// Groups of three, or the Indian way of twos and a last three, with one kind of separator.
bool is_well_grouped(std::string_view whole) {
  const std::size_t first = digits_at(whole, 0);
  if (first == whole.size()) return true;
  if (first == 0 || first > 3 || whole[0] == '0') return false;
  const char separator = whole[first];
  // Two decimals are no group, and are by far the commonest case.
  if (whole.size() - first <= 3) return false;
  const auto groups = split(whole.substr(first + 1), separator);
  const std::size_t inner = separator == ',' && first <= 2 && groups.front().size() == 2 ? 2 : 3;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (!all_digits(groups[i]) || groups[i].size() != (i + 1 == groups.size() ? 3 : inner)) return false;
  }
  return true;
}

}  // namespace

std::size_t numeral_length(std::string_view text) {
  std::size_t end = digits_at(text, 0);
  bool spaces_may_group = end > 0 && end <= 3;
  while (end + 1 < text.size()) {
    const char separator = text[end];
    const std::size_t digits = digits_at(text, end + 1);
    if ((is_mark(separator) && digits > 0) || (separator == '\'' && digits == 3)) {
      spaces_may_group = false;
    } else if (is_mark(separator) && text[end + 1] == ' ' && digits_at(text, end + 2) == 2) {
      return end + 4;  // Cents that a page set apart: "119. 95".
    } else if (separator != ' ' || !spaces_may_group || digits != 3) {
      break;
    }
    end += 1 + digits;
  }
  return end;
}

std::optional<Numeral> read_numeral(std::string_view text) {
  Numeral numeral;
  std::string_view whole = text;
  std::string_view fraction;
  if (const std::size_t last = text.find_last_of(".,"); last != std::string::npos) {
    const char mark = text[last];
    const std::string_view before = text.substr(0, last);
    const std::string_view after = trim(text.substr(last + 1));
    if (before.find(mark) != std::string::npos) {
      numeral.proven_mark = other_mark(mark);
    } else if (all_digits(before) && is_well_grouped(text)) {
      numeral.ambiguous_mark = mark;
    } else {
      numeral.proven_mark = mark;
      whole = before;
      fraction = after;
      if (!all_digits(fraction)) return std::nullopt;
    }
  }
  if (!is_well_grouped(whole)) return std::nullopt;
  const bool is_plain =
      numeral.proven_mark == '.' && all_digits(whole) && whole.size() + 1 + fraction.size() == text.size();
  const auto value = is_plain ? Decimal::parse(text) : Decimal::parse(cat(only_digits(whole), '.', fraction));
  if (!value) return std::nullopt;
  numeral.value = *value;
  return numeral;
}

}  // namespace pb
