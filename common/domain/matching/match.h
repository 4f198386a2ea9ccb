#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace pb::matching {

enum class Verdict : std::uint8_t { kIdentifier, kTitle, kUncertain, kAccessory, kDifferent };

// What decided about an offer. Each has a verdict, a name for the wire and a sentence for people, in match.cpp.
enum class Ground : std::uint8_t {
  kSameBarcode,
  kSamePartNumber,

  kPartNumberInTitle,
  kExactTitle,
  kEveryWord,
  kQualifiedKind,
  kSameCode,
  kTitlesAgree,

  kTitlesPartlyAgree,
  kCloserMatch,
  kSibling,
  kAddsWords,
  kCheapAddition,
  kOtherKind,
  kPlainerTitle,
  kOnlyMentioned,
  kSizeUnstated,
  kBrandUnstated,
  kSubstitute,
  kPriceOfSmallerSize,
  kBarcodeUnreliable,
  kFoundAsTyped,

  kAccessory,

  kOtherBarcode,
  kOtherPartNumber,
  kOtherBrand,
  kOtherModel,
  kOtherSize,
  kOtherVariant,
  kOtherEdition,
  kOtherPack,
  kNoIdentifier,
  kLacksWords,
  kTitlesDiffer,
};

// Whether an offer is the product asked for.
struct Match {
  Verdict verdict = Verdict::kDifferent;
  // Why, in a few words.
  std::string_view why;
  // Log-odds, where the fitted model decided.
  std::optional<double> score;
  // It was found by correcting a word of the query.
  bool corrected_spelling = false;
  Ground ground = Ground::kLacksWords;

  static Match on(Ground ground);
  // Changes the ground, and with it the verdict and the sentence.
  void rest_on(Ground other);

  bool is_same_product() const { return verdict <= Verdict::kTitle; }
};

std::string_view name_of(Ground ground);
std::optional<Ground> ground_named(std::string_view name);

}  // namespace pb::matching
