#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace pb::basket {

// How many parts of a circuit board a text such as "R1, R2, U3-U4," names. Nothing if it is no such list.
std::optional<std::int64_t> count_designators(std::string_view text);

}  // namespace pb::basket
