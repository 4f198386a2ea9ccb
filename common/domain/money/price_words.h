#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "common/domain/money/decimal.h"
#include "common/infra/base/word_list.h"

// The words that stand beside prices and in the headers of their columns.
namespace pb {

// The sections of data/prices-*.txt, where prices-en.txt explains each.
enum class PriceWord : std::uint8_t {
  kFormer,
  kCurrent,
  kFrom,
  kRange,
  kInstalment,
  kOtherAmountAfter,
  kOtherAmountBefore,
  kCondition,
  kMinimum,
  kLink,
  kPer,
  kMultibuy,
  kPieces,
  kMeasure,
  kDelivery,
  kTax,
  kWith,
  kWithout,
  kNet,
  kGross,
  kMagnitude,
  kLabel,
};

const Phrases& price_words(PriceWord section);

// The words, as spaced_words() gives them, less every phrase that the lists know and every number.
std::string unknown_price_words(std::string words);

// True for "inc VAT" or "brutto", false for "+ 20% VAT" or "HT", and nothing for a text that says neither, or both.
std::optional<bool> says_tax_is_included(std::string_view text);

// A word that multiplies a number, such as "k" or "万".
struct Magnitude {
  std::string_view word;
  // Zero if the word has several meanings.
  Decimal factor;
};

// The one that folded text starts with.
std::optional<Magnitude> leading_magnitude(std::string_view folded);

// Whether a text states a weight, volume or length, as "Rice 5kg" does.
bool states_measure(std::string_view text);

}  // namespace pb
