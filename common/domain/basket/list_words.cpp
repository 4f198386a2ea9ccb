#include "common/domain/basket/list_words.h"

#include <array>

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb {
std::span<const EmbeddedFile> basket_data();
}  // namespace pb

namespace pb::basket {
namespace {

const WordLists& list_words() {
  static constexpr auto kSections = std::to_array<std::string_view>({"quantity_column",
                                                                     "amount_column",
                                                                     "unit_column",
                                                                     "designator_column",
                                                                     "mpn_column",
                                                                     "brand_column",
                                                                     "gtin_column",
                                                                     "name_column",
                                                                     "value_column",
                                                                     "description_column",
                                                                     "footprint_column",
                                                                     "library_column",
                                                                     "not_fitted_column",
                                                                     "fitted_column",
                                                                     "exclude_column",
                                                                     "yes",
                                                                     "no",
                                                                     "not_fitted",
                                                                     "nothing",
                                                                     "total",
                                                                     "repeating_heading",
                                                                     "note",
                                                                     "remark",
                                                                     "count",
                                                                     "container",
                                                                     "specification"});
  static const WordLists lists(kSections, basket_data(), "words");
  return lists;
}

}  // namespace

bool is_word(std::string_view text, Word word) {
  return !text.empty() && text.size() <= kNameBytesMax && list_words()[word].hold(name_key(text));
}

std::optional<Word> column_named(std::string_view name) {
  if (name.size() > kNameBytesMax) return std::nullopt;
  // "Part #" is a number, where "Part" is a name.
  std::string key = name_key(contains(name, "#") ? replace_all(name, "#", " no") : std::string(name));
  while (!key.empty() && is_digit(key.back())) key.pop_back();
  for (std::size_t kind = 0; kind < kColumnKinds; ++kind) {
    if (list_words()[kind].hold(key)) return static_cast<Word>(kind);
  }
  // "Quantity (pcs)"
  const std::size_t bracket = name.find_first_of("([");
  return bracket == std::string_view::npos ? std::nullopt : column_named(name.substr(0, bracket));
}

}  // namespace pb::basket
