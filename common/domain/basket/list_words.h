#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "common/infra/base/word_list.h"

// The vocabulary of lists, from data/words.txt.
namespace pb::basket {

// The columns come first.
enum class Word : std::uint8_t {
  kQuantityColumn,
  kAmountColumn,
  kUnitColumn,
  kDesignatorColumn,
  kMpnColumn,
  kBrandColumn,
  kGtinColumn,
  kNameColumn,
  kValueColumn,
  kDescriptionColumn,
  kFootprintColumn,
  kLibraryColumn,
  kNotFittedColumn,
  kFittedColumn,
  kExcludeColumn,
  kYes,
  kNo,
  kNotFitted,
  kNothing,
  kTotal,
  kRepeatingHeading,
  kNote,
  kRemark,
  kCount,
  kContainer,
  kSpecification,
};
inline constexpr auto kColumnKinds = static_cast<std::size_t>(Word::kYes);

// Whether the whole text is such a word, in any case and with any punctuation.
bool is_word(std::string_view text, Word word);

// What a header cell says that its column holds.
std::optional<Word> column_named(std::string_view name);

}  // namespace pb::basket
