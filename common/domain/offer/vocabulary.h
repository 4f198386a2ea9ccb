#pragma once

#include <optional>
#include <string_view>

#include "common/domain/offer/offer.h"

// How shops word the value of a field: "In Stock", "ausverkauft", "https://schema.org/UsedCondition".
namespace pb {

// `now` settles a text such as "available from 2027-03-01". Without it, every date counts as still to come.
Availability read_availability(std::string_view text, std::optional<UtcTime> now = {});

// Nothing for empty text.
std::optional<Condition> read_condition(std::string_view text);

std::optional<bool> read_yes_or_no(std::string_view text);

// "Collection only", "nur Abholung", "no delivery"
bool means_collection_only(std::string_view text);

// Sets what the offer's title says of buying it: "(Pre-order)", "- sold out", "[collection only]".
void read_remarks_in_title(Offer& offer);

}  // namespace pb
