#pragma once

#include "common/domain/money/money.h"

namespace pb {

// The currency of an ISO 3166 country such as "DE"; nothing for an empty or unknown one.
std::optional<Currency> currency_of_country(std::string_view country);

}  // namespace pb
