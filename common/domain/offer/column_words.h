#pragma once

#include <cstdint>

#include "common/domain/offer/field.h"
#include "common/infra/base/word_list.h"

namespace pb {

// The sections of data/columns-*.txt that follow those of the fields. columns-en.txt explains each.
enum class ColumnWord : std::uint8_t {
  kPerhapsTitle = kFieldCount,
  kDescription,
  kPerhapsPack,
  kPerhapsCondition,
  kPerhapsShipping,
  kActive,
  kPrice,
  kPriceName,
  kAboutPrice,
  kFinal,
  kSelling,
  kRegular,
  kReference,
  kInternal,
  kSale,
  kMeasure,
  kStart,
  kEnd,
  kDiscount,
  kSurcharge,
  kStock,
  kNotStock,
};

// What people call columns. Its sections are indexed by Field and by ColumnWord.
const WordLists& built_in_column_words();

}  // namespace pb
