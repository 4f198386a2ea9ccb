#pragma once

#include <optional>
#include <string_view>

#include "common/domain/offer/offer.h"

// How shops word the value of a field: "In Stock", "ausverkauft", "https://schema.org/UsedCondition".
namespace pb {

Availability read_availability(std::string_view text);

// Nothing for empty text.
std::optional<Condition> read_condition(std::string_view text);

std::optional<bool> read_yes_or_no(std::string_view text);

}  // namespace pb
