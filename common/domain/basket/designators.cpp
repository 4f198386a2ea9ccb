#include "common/domain/basket/designators.h"

#include "common/infra/base/text.h"

namespace pb::basket {
namespace {

constexpr std::int64_t kDesignatorRangeMax = 100'000;

struct Designator {
  std::string_view prefix;
  std::optional<std::int64_t> number;
};

Designator designator_of(std::string_view text) {
  const std::size_t digits = text.find_last_not_of("0123456789") + 1;
  return {text.substr(0, digits), parse_integer(text.substr(digits))};
}

}  // namespace

std::optional<std::int64_t> count_designators(std::string_view text) {
  std::string plain(text);
  for (const std::string_view dash : {"–", "...", "..", "~", " -", "- "}) plain = replace_all(plain, dash, "-");
  const std::vector<std::string_view> names = split_any(plain, ",; \t\r\n");
  // Some have no number, such as "USB" or "R?". Without one that has, or commas, it is rather a phrase.
  const bool is_phrase = !has_digit(plain) && names.size() > 1 && !contains(plain, ",");
  if (names.empty() || is_phrase) return std::nullopt;
  std::int64_t count = 0;
  for (const std::string_view name : names) {
    const std::size_t dash = std::min(name.find('-'), name.size());
    const Designator first = designator_of(name.substr(0, dash));
    const Designator last = designator_of(name.substr(std::min(dash + 1, name.size())));
    const bool is_range = !first.prefix.empty() && first.number && last.number > first.number &&
                          *last.number - *first.number < kDesignatorRangeMax &&
                          (last.prefix.empty() || last.prefix == first.prefix);
    count += is_range ? *last.number - *first.number + 1 : 1;
  }
  return count;
}

}  // namespace pb::basket
