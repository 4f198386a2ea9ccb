#pragma once

#include <algorithm>
#include <array>

#include "common/domain/matching/comparison.h"

namespace pb::matching {

// What speaks for and against two long titles naming one product. Each sign lies between 0 and 1.
enum class Sign : std::uint8_t {
  kBias,
  kSamePartNumber,
  kPartNumbersDiffer,
  kPartNumberAbsent,
  kSameCode,
  kSameCodeLength,
  kCodeWithinCode,
  kCodeExtended,
  kCodeOtherLetters,
  kCodeOtherDigits,
  kUnrelatedCodes,
  kOnlyQueryHasCode,
  kOnlyOfferHasCode,
  kQueryWordsShared,
  kOfferWordsShared,
  kEveryQueryWord,
  kEveryOfferWord,
  kQueryWordsMissing,
  kWordsSwapped,
  kNeighboursShared,
  kSameBrand,
  kOtherBrand,
  kModelsShared,
  kQueryNumbersMissing,
  kOfferNumbersMissing,
  kNumbersSwapped,
  kMeasuresShared,
  kMeasureMissing,
  kMeasuresConflict,
  kModelsConflict,
  kVariantsConflict,
  kSameColour,
  kColourMissing,
  kOtherColour,
  kOtherSize,
  kOtherPack,
  kAccessory,
  kNounMissing,
  kQueryHasPartNumber,
  kPartNumberExtended,
  kSameStem,
  kEndingFitsColour,
  kEndingAgainstColour,
  kSameLetterCode,
  kNumberWithinCode,
  kStatedBrandsDiffer,
  kSubstitute,
  kOnlyOneIsPack,
  kFirstWordsShared,
};
inline constexpr auto kSignNames = enum_names<Sign>(
    "bias", "same_part_number", "part_numbers_differ", "part_number_absent", "same_code", "same_code_length",
    "code_within_code", "code_extended", "code_other_letters", "code_other_digits", "unrelated_codes",
    "only_query_has_code", "only_offer_has_code", "query_words_shared", "offer_words_shared", "every_query_word",
    "every_offer_word", "query_words_missing", "words_swapped", "neighbours_shared", "same_brand", "other_brand",
    "models_shared", "query_numbers_missing", "offer_numbers_missing", "numbers_swapped", "measures_shared",
    "measure_missing", "measures_conflict", "models_conflict", "variants_conflict", "same_colour", "colour_missing",
    "other_colour", "other_size", "other_pack", "accessory", "noun_missing", "query_has_part_number",
    "part_number_extended", "same_stem", "ending_fits_colour", "ending_against_colour", "same_letter_code",
    "number_within_code", "stated_brands_differ", "substitute", "only_one_is_pack", "first_words_shared");
inline constexpr std::size_t kSignCount = kSignNames.all.size();

struct Evidence {
  std::array<double, kSignCount> values{};

  double operator[](Sign sign) const { return values.at(static_cast<std::size_t>(sign)); }
  bool shows(Sign sign) const { return (*this)[sign] > 0; }
  // A sign only ever grows.
  void grade(Sign sign, double value) {
    double& slot = values.at(static_cast<std::size_t>(sign));
    slot = std::max(slot, std::min(value, 1.0));
  }
  void set(Sign sign, bool shown) { grade(sign, shown ? 1 : 0); }
  // Words matter less once a part number agrees, so that case has weights of its own.
  bool codes_agree() const {
    return shows(Sign::kSamePartNumber) || shows(Sign::kSameCode) || shows(Sign::kCodeWithinCode);
  }
};

Evidence gather_evidence(const Comparison& comparison);
// The part of it that concerns part numbers and model codes.
void weigh_codes(const Comparison& comparison, Evidence& evidence);

// Nothing if either names no brand. "Orbit" agrees with "Orbit Audio Inc.".
std::optional<bool> brands_agree(std::string_view a, std::string_view b);

// A logistic model.
struct Weights {
  std::array<double, kSignCount> codes_agree{};
  std::array<double, kSignCount> otherwise{};

  // Those of data/weights.txt.
  static const Weights& fitted();
  // The log-odds that the titles name one product.
  double score(const Evidence& evidence) const;
};

}  // namespace pb::matching
