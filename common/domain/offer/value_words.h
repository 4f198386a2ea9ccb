#pragma once

#include <cstdint>

#include "common/infra/base/word_list.h"

namespace pb {

// The sections of data/values-*.txt, where values-en.txt explains each.
enum class ValueWord : std::uint8_t {
  kYes,
  kNo,
  kPreorder,
  kBackorder,
  kSoldOut,
  kInStock,
  kFromStock,
  kNothingLeft,
  kNegation,
  kLater,
  kTime,
  kLongTime,
  kFewerThan,
  kMoreThan,
  kPreorderInTitle,
  kNew,
  kUsed,
  kRefurbished,
  kFree,
  kShipping,
  kThreshold,
  kCollection,
  kOnly,
  kNoDelivery,
  kContainer,
  kPackFiller,
  kCount,
  kTotal,
};

const Phrases& value_words(ValueWord section);

}  // namespace pb
