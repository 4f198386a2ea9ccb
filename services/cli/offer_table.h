#pragma once

#include <span>
#include <string>

#include "common/domain/matching/lexicon.h"
#include "common/domain/offer/offer.h"

namespace pb::cli {

inline constexpr std::size_t kListedTitleWidth = 60;

// A table of offers as a source gave them, with the prices that hold at `time`.
std::string offers_text(std::span<const Offer> offers, UtcTime time, const matching::Lexicon& lexicon);

}  // namespace pb::cli
