#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "common/infra/base/time.h"

namespace pb::http {

// Whether the text starts with http:// or https://.
bool is_web_url(std::string_view text);

// Leaves only letters, digits and "-._~" as they are.
std::string percent_encode(std::string_view text);

// Decodes each %XX, and leaves everything else.
std::string percent_decode(std::string_view text);

// The absolute http or https URL that `reference` means on the page at `base`.
std::optional<std::string> resolve_url(const std::string& base, std::string_view reference);

// "https://shop.example:443", without credentials; empty if the URL is not valid.
std::string origin_of(const std::string& url);

// The name or numeric address alone, in lower case, without brackets or a final dot; empty if the URL is not valid.
std::string host_of(const std::string& url);

// The host, with its port unless that is 80 or 443.
std::string authority_of(const std::string& url);

// Whether one of the patterns is the URL's host. "*.shop.example" stands for that name and every name below it.
// No patterns allow every host.
bool is_host_among(const std::string& url, std::span<const std::string> patterns);

// "/find?q=mug"
std::string path_and_query_of(const std::string& url);

// "user:password" as the URL has it before its host, still encoded; empty if it has none.
std::string_view credentials_in(std::string_view url);

// The seconds of a Retry-After value. A date is compared with the reply's own `date`, or else with the present.
// Nothing for a value that cannot be read, or a date that has passed.
std::optional<std::int64_t> parse_retry_after_seconds(std::string_view value, std::string_view date = {});

// "Mon, 02 Mar 2026 09:30:00 GMT"
std::optional<UtcTime> parse_http_date(std::string_view value);

}  // namespace pb::http
