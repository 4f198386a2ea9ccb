#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "common/domain/money/money.h"
#include "common/infra/base/word_list.h"

namespace pb::worker {

// What the name of a column says about the prices in it.
struct PriceHeading {
  // Of a list's columns, a buyer pays the one whose kind comes first. A sale counts where it is lower, and a break from
  // its quantity on.
  enum class Kind : std::uint8_t {
    kFinal,
    kPlain,
    kSelling,
    kOther,
    kRegular,
    kReference,
    kInternal,
    kPerMeasure,
    kSale,
    kBreak
  };

  Kind kind = Kind::kPlain;
  // False for a name such as "Special" or "10+", which needs values that look like prices.
  bool names_a_price = true;
  // "From price", "Preis ab"
  bool is_lowest_of_several = false;
  std::optional<bool> tax_included;
  // "Price (EUR)", "Preis €", "Price in pence"
  std::string currency_sign;
  // "100" for "Price per 100", and "100 ml" for "Price per 100ml".
  std::string per;
  // For a break: "Price 10+", "ab 10", "10-49".
  std::int64_t from_quantity = 0;
};

// Nothing if the name does not seem to be that of prices.
std::optional<PriceHeading> read_price_heading(std::string_view name, const WordLists& words,
                                               std::optional<Currency> expected);

// As spaced_words(), with the words of "salePrice" and "per100ml" apart.
std::string heading_words(std::string_view name);

}  // namespace pb::worker
