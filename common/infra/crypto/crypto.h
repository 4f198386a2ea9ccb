#pragma once

#include <string>
#include <string_view>

namespace pb::crypto {

std::string to_base64(std::string_view bytes);
// The text must be padded Base64.
std::string from_base64(std::string_view text);

// The 32 bytes of the code.
std::string hmac_sha256(std::string_view key, std::string_view message);

}  // namespace pb::crypto
