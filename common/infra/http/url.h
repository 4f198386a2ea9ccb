#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pb::http {

// Whether the text starts with http:// or https://.
bool is_web_url(std::string_view text);

// Leaves only letters, digits and "-._~" as they are.
std::string percent_encode(std::string_view text);

// The absolute http or https URL that `reference` means on the page at `base`.
std::optional<std::string> resolve_url(const std::string& base, std::string_view reference);

// "https://shop.example:443", without credentials; empty if the URL is not valid.
std::string origin_of(const std::string& url);

// "/find?q=mug"
std::string path_and_query_of(const std::string& url);

// A Retry-After value: seconds, or a date that is compared with the present.
std::optional<std::int64_t> parse_retry_after_seconds(std::string_view value);

}  // namespace pb::http
