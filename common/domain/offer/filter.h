#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/domain/money/money.h"
#include "common/infra/base/enum_names.h"

namespace pb {

enum class MeasureUnit : std::uint8_t { kKilogram, kLitre, kMetre, kPiece };
inline constexpr auto kMeasureUnitNames = enum_names<MeasureUnit>("kg", "l", "m", "piece");

// The contents of one sales unit.
struct Measure {
  Decimal amount;
  MeasureUnit unit = MeasureUnit::kKilogram;
  bool operator==(const Measure&) const = default;
};

enum class Sort : std::uint8_t { kTotal, kMeasurePrice };
inline constexpr auto kSortNames = enum_names<Sort>("total", "measure_price");

// Which of the matching offers a search wants, and which first. A catalogue applies it before it cuts its reply.
struct Filter {
  // Words that a title must not have.
  std::vector<std::string> exclude;
  std::vector<std::string> brands;
  // Words that an offer's category must have.
  std::string category;
  // The search names no product, so all of the category matches. Its `q` repeats the category for live shops.
  bool whole_category = false;
  std::optional<Measure> contents;
  Sort sort = Sort::kTotal;
  // Nothing means the offers' commonest unit.
  std::optional<MeasureUnit> measure;

  // The least total wanted, with what a catalogue needs to work out a total.
  struct LeastTotal {
    Decimal amount;
    // Nothing means each offer's own.
    std::optional<Currency> currency;
    std::int64_t quantity = 1;
    std::string country;
    bool net = false;
    bool operator==(const LeastTotal&) const = default;
  };
  std::optional<LeastTotal> least_total;

  bool operator==(const Filter&) const = default;
};

}  // namespace pb
