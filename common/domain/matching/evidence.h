#pragma once

#include <algorithm>
#include <array>

#include "common/domain/matching/comparison.h"
#include "common/domain/matching/word_statistics.h"

namespace pb::matching {

// Which way a feature may move the score as it grows. Holding the model to this keeps it sensible on new data.
enum class Trend : std::int8_t { kAgainst = -1, kEither = 0, kFor = 1 };

// The features that the model weighs: the enumerator, its name in the model's files, and its trend. "Missing" words
// are the query's that the offer lacks, and "extra" words are the offer's that the query lacks.
#define PB_MATCH_FEATURES(X)                                 \
  /* Part numbers and model codes. */                        \
  X(kSamePartNumber, "same_part_number", kFor)               \
  X(kPartNumbersDiffer, "part_numbers_differ", kAgainst)     \
  X(kPartNumberAbsent, "part_number_absent", kAgainst)       \
  X(kPartNumberExtended, "part_number_extended", kEither)    \
  X(kCodeAgreement, "code_agreement", kFor)                  \
  X(kCodeDisagreement, "code_disagreement", kAgainst)        \
  X(kSameCode, "same_code", kFor)                            \
  X(kSameCodeLength, "same_code_length", kFor)               \
  X(kCodeWithinCode, "code_within_code", kFor)               \
  X(kCodeExtended, "code_extended", kEither)                 \
  X(kCodeOtherLetters, "code_other_letters", kAgainst)       \
  X(kCodeOtherDigits, "code_other_digits", kAgainst)         \
  X(kUnrelatedCodes, "unrelated_codes", kAgainst)            \
  X(kOnlyQueryHasCode, "only_query_has_code", kAgainst)      \
  X(kOnlyOfferHasCode, "only_offer_has_code", kEither)       \
  X(kSameStem, "same_stem", kFor)                            \
  X(kEndingFitsColour, "ending_fits_colour", kFor)           \
  X(kEndingAgainstColour, "ending_against_colour", kAgainst) \
  X(kSameLetterCode, "same_letter_code", kFor)               \
  X(kNumberWithinCode, "number_within_code", kFor)           \
  /* Words, weighed by their rarity. */                      \
  X(kSimilarity, "similarity", kFor)                         \
  X(kLetterShare, "letter_share", kFor)                      \
  X(kQueryShare, "query_share", kFor)                        \
  X(kOfferShare, "offer_share", kFor)                        \
  X(kLargerShare, "larger_share", kFor)                      \
  X(kSharedWeight, "shared_weight", kFor)                    \
  X(kRarestShared, "rarest_shared", kFor)                    \
  X(kSharedNumberWeight, "shared_number_weight", kFor)       \
  X(kMissingWeight, "missing_weight", kAgainst)              \
  X(kExtraWeight, "extra_weight", kAgainst)                  \
  X(kSwappedWeight, "swapped_weight", kAgainst)              \
  X(kRarestMissingWord, "rarest_missing_word", kAgainst)     \
  X(kRarestExtraWord, "rarest_extra_word", kAgainst)         \
  X(kRarestSwappedWord, "rarest_swapped_word", kAgainst)     \
  X(kRarestMissingNumber, "rarest_missing_number", kAgainst) \
  X(kRarestExtraNumber, "rarest_extra_number", kAgainst)     \
  X(kRarestSwappedNumber, "rarest_swapped_number", kAgainst) \
  X(kMissingKnownWeight, "missing_known_weight", kAgainst)   \
  X(kEarlyMissing, "early_missing", kAgainst)                \
  X(kEarlyExtra, "early_extra", kAgainst)                    \
  X(kMissingLeader, "missing_leader", kAgainst)              \
  X(kExtraLeader, "extra_leader", kAgainst)                  \
  X(kSwappedLeader, "swapped_leader", kAgainst)              \
  X(kMissingEnder, "missing_ender", kAgainst)                \
  X(kExtraEnder, "extra_ender", kAgainst)                    \
  X(kSwappedEnder, "swapped_ender", kAgainst)                \
  X(kSwapInPlace, "swap_in_place", kAgainst)                 \
  X(kNeighboursShared, "neighbours_shared", kFor)            \
  /* What the word lists and units tell. */                  \
  X(kBrandShared, "brand_shared", kFor)                      \
  X(kBrandsDiffer, "brands_differ", kAgainst)                \
  X(kSubstitute, "substitute", kAgainst)                     \
  X(kMeasuresShared, "measures_shared", kFor)                \
  X(kMeasureMissing, "measure_missing", kAgainst)            \
  X(kMeasuresConflict, "measures_conflict", kAgainst)        \
  X(kModelsConflict, "models_conflict", kAgainst)            \
  X(kVariantsConflict, "variants_conflict", kAgainst)        \
  X(kSameColour, "same_colour", kFor)                        \
  X(kOtherChoice, "other_choice", kAgainst)                  \
  X(kOtherPack, "other_pack", kAgainst)                      \
  X(kAccessory, "accessory", kAgainst)                       \
  /* The retailer's other candidates. */                     \
  X(kLead, "lead", kFor)                                     \
  X(kLocalQueryShare, "local_query_share", kFor)             \
  X(kLocalOfferShare, "local_offer_share", kFor)             \
  X(kLocalShared, "local_shared", kFor)                      \
  X(kLocalExtra, "local_extra", kAgainst)                    \
  X(kLocalSwapped, "local_swapped", kAgainst)                \
  X(kCodeHolders, "code_holders", kAgainst)                  \
  X(kShareLead, "share_lead", kFor)                          \
  X(kCloserRivals, "closer_rivals", kAgainst)                \
  X(kPeers, "peers", kAgainst)                               \
  X(kRivalHasMissing, "rival_has_missing", kAgainst)         \
  X(kRivalHasMore, "rival_has_more", kAgainst)               \
  X(kRivalHasCode, "rival_has_code", kAgainst)               \
  X(kOnlyItHas, "only_it_has", kFor)                         \
  X(kExtraTellsApart, "extra_tells_apart", kAgainst)         \
  X(kSharedTellsApart, "shared_tells_apart", kFor)           \
  X(kRivalHasLessExtra, "rival_has_less_extra", kAgainst)

#define PB_ENUMERATOR(enumerator, name, trend) enumerator,
enum class Feature : std::uint8_t { PB_MATCH_FEATURES(PB_ENUMERATOR) };
#undef PB_ENUMERATOR

struct FeatureInfo {
  std::string_view name;
  Trend trend;
};
#define PB_INFO(enumerator, name, trend) FeatureInfo{name, Trend::trend},
inline constexpr std::array kFeatures = {PB_MATCH_FEATURES(PB_INFO)};
#undef PB_INFO

// The value of each feature for one offer.
struct Evidence {
  std::array<float, kFeatures.size()> values{};

  double operator[](Feature feature) const { return values[static_cast<std::size_t>(feature)]; }
  bool shows(Feature feature) const { return (*this)[feature] > 0; }
  void put(Feature feature, double value) { values[static_cast<std::size_t>(feature)] = static_cast<float>(value); }
  void raise(Feature feature, double value) { put(feature, std::max((*this)[feature], value)); }
  void set(Feature feature, bool shown) { raise(feature, shown ? 1 : 0); }

  bool shares_a_code() const { return shows(Feature::kSamePartNumber) || shows(Feature::kSameCode); }
  // A full part number settles what titles word loosely. A short code such as "X200" may name a whole family.
  bool shares_a_full_code() const { return shows(Feature::kSamePartNumber) || (*this)[Feature::kSameCodeLength] >= 6; }
};

// Fills in the features of part numbers and model codes, which need no statistics.
void weigh_codes(const Comparison& comparison, Evidence& evidence);

// One telling token of a title.
struct WeighedWord {
  std::size_t token = 0;
  WordKey key = 0;
  WordStatistics::Counts counts;
  double weight = 0;
  // 1 if the other title has it, a little less if it has a similar word, and else 0.
  double shared = 0;
};
std::vector<WeighedWord> weigh_words(const Title& title, const WordStatistics& statistics);

// A query and an offer, word by word.
struct WeighedPair {
  // `asked` is what weigh_words() gave for the query.
  WeighedPair(const Comparison& comparison, std::vector<WeighedWord> asked, const WordStatistics& statistics);

  std::vector<WeighedWord> query;
  std::vector<WeighedWord> offer;
  // The shares of each side's weight that the other has, and a mean of the two.
  double query_share = 0;
  double offer_share = 0;
  double similarity = 0;
};

// Fills in the features that concern this offer alone, apart from those of codes.
void weigh_pair(const Comparison& comparison, const WeighedPair& pair, Evidence& evidence);

// One of a retailer's candidates for a query.
struct Rival {
  const WeighedPair* pair;
  Evidence* evidence;
};
// Fills in the features that compare each candidate with the others. They must be in the order of falling similarity.
void weigh_rivals(std::span<const Rival> rivals);

}  // namespace pb::matching
