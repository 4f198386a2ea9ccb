#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/infra/base/word_list.h"

namespace pb::worker {

// The sections of cues.txt.
enum class Cue : std::uint8_t {
  kPriceClass,
  kCurrentClass,
  kFormerClass,
  kOtherAmountClass,
  kAsideClass,
  kFringeClass,
  kFilterClass,
  kTitleClass,
  kNotTitleClass,
  kFormer,
  kRegular,
  kNow,
  kRate,
  kDeposit,
  kSaving,
  kSavingAfter,
  kWorth,
  kThreshold,
  kUnitPrice,
  kCondition,
  kSubscription,
  kPlainPrice,
  kBid,
  kBidCount,
  kFree,
  kFiller,
  kWithoutTax,
  kSuggestions,
  kSoldOut,
  kBuy,
  kPlaceBid,
  kPreorder,
  kInStock,
  kSearch,
  kChallenge,
  kNeedsScript,
  kPeriodUnit,
  kMeasureUnit,
};

const Phrases& cue_phrases(Cue cue);

// Folded text as words with one space around each: "Old-Price:" gives " old price ".
class Words {
 public:
  Words() = default;
  explicit Words(std::string_view text);
  // Also splits "oldPrice".
  static Words of_class(std::string_view names);

  bool show(Cue cue) const;
  bool empty() const { return spaced_.size() <= 1; }
  // The share of these words that `other` has too.
  double share_in(const Words& other) const;
  // High only if each has most words of the other.
  double likeness(const Words& other) const { return share_in(other) * other.share_in(*this); }

 private:
  std::string spaced_;
};

}  // namespace pb::worker
