#include "services/lib/search/parameters.h"

#include "common/infra/base/limits.h"
#include "common/infra/base/unicode.h"

namespace pb::search {
namespace {

const std::string* first_value(const Parameters::Pairs& pairs, std::string_view name) {
  const auto found = std::ranges::find(pairs, name, &Parameters::Pairs::value_type::first);
  return found == pairs.end() ? nullptr : &found->second;
}

}  // namespace

Parameters::Parameters(const Pairs& pairs, std::span<const std::string_view> known) : pairs_(pairs) {
  for (const auto& [name, value] : pairs) {
    if (fault_) break;
    if (!has(known, name)) {
      const std::string_view shown = clip(name, kNameBytesMax);
      fail(shown, cat("is not a parameter; did you mean `", nearest_name(shown, known), "`?"));
    } else if (!is_valid_utf8(value)) {
      fail(name, "is not valid UTF-8");
    } else if (*first_value(pairs, name) != value) {
      fail(name, "is given more than once");
    }
  }
}

Parameters::Pairs Parameters::with_lists_joined(const Pairs& pairs) {
  Pairs joined;
  for (const auto& [name, value] : pairs) {
    const auto earlier = takes_a_list(name) ? std::ranges::find(joined, name, &Pairs::value_type::first) : joined.end();
    if (earlier == joined.end()) {
      joined.emplace_back(name, value);
    } else {
      earlier->second.append(1, ',').append(value);
    }
  }
  return joined;
}

std::string_view Parameters::operator[](std::string_view name) const {
  const std::string* value = first_value(pairs_, name);
  return value == nullptr ? std::string_view{} : trim(*value);
}

bool Parameters::mentions(std::string_view name) const { return first_value(pairs_, name) != nullptr; }

std::string Parameters::words(std::string_view name, std::size_t bytes_max) {
  const std::string_view value = (*this)[name];
  if (value.size() > bytes_max) fail(name, cat("is longer than ", bytes_max, " bytes"));
  if (!fault_ && !value.empty() && name_key(value).empty()) fail(name, "has no letter or digit");
  return tidy(value);
}

std::vector<std::string> Parameters::list_of_words(std::string_view name) {
  const std::string text = words(name, kQueryBytesMax);
  std::vector<std::string> list;
  for (const std::string_view item : split_any(text, ",")) {
    if (!fault_ && !name_key(item).empty()) list.emplace_back(item);
  }
  if (list.size() > kFilterWordsMax) fail(name, cat("has more than ", kFilterWordsMax, " entries"));
  return list;
}

std::optional<std::int64_t> Parameters::integer(std::string_view name, std::int64_t min, std::int64_t max) {
  const std::string_view text = (*this)[name];
  if (text.empty()) return std::nullopt;
  if (const auto value = parse_integer(text); value >= min && value <= max) return value;
  fail(name, cat("must be a whole number from ", min, " to ", max));
  return std::nullopt;
}

std::string Parameters::one_of(std::string_view name, std::span<const std::string_view> options) {
  std::string value = to_lower((*this)[name]);
  if (value.empty() || has(options, value)) return value;
  fail(name, cat("must be ", join(options.first(options.size() - 1), ", "), " or ", options.back()));
  return {};
}

void Parameters::fail(std::string_view name, std::string_view complaint) {
  if (!fault_) fault_ = {std::string(name), cat('`', name, "` ", complaint)};
}

}  // namespace pb::search
