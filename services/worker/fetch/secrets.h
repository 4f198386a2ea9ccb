#pragma once

#include <span>
#include <string>

namespace pb::worker {

// Shops echo keys in their error messages, plainly or as they stood in the URL.
std::string redact(std::string text, std::span<const std::string> secrets);

}  // namespace pb::worker
