#pragma once

#include <optional>
#include <string_view>

#include "common/domain/offer/filter.h"
#include "common/domain/offer/offer.h"

// Reads how much a product holds. Where the text leaves doubt, the answer is nothing, because a wrong measure would
// crown the wrong offer. Both functions are safe on any thread and do not throw.
namespace pb {

// For text that states contents and nothing else, such as "500 g", "4 x 145 g" or "12 pieces".
std::optional<Measure> read_contents(std::string_view text);

// The contents of one sales unit. The offer's `contents` come first. Otherwise the title tells, and what it states is
// multiplied by `pack_size` unless it already counts that pack.
std::optional<Measure> measure_of(const Offer& offer);

}  // namespace pb
