#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/infra/base/result.h"
#include "common/infra/base/stream.h"

// The one place where bytes become UTF-8 text. A byte-order mark decides the encoding and is dropped. Without one the
// label decides, and an empty label means UTF-8. Labels mean what they do in a browser, so "latin1" has a euro sign.
namespace pb {

// What becomes of bytes that are not valid in the encoding: an error that names their line, or U+FFFD.
enum class Invalid : std::uint8_t { kRefuse, kReplace };

bool is_known_encoding(const std::string& label);

Result<std::string> decode_text(std::string_view bytes, const std::string& label = {},
                                Invalid invalid = Invalid::kRefuse);

// For input too large to hold. Failures are thrown as ReadError.
Stream decode_stream(Read bytes, const std::string& label, Invalid invalid = Invalid::kRefuse);

}  // namespace pb
