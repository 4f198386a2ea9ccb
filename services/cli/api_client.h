#pragma once

#include <functional>

#include "common/infra/http/client.h"

// How commands ask a running front end.
namespace pb::cli {

inline constexpr std::string_view kClearLine = "\r\x1b[K";

// A request that waits well past any `deadline_ms` among the parameters. Throws UsageError for a bad `url`.
http::Fetch api_request(const std::string& url, const std::string& api_key, std::string_view route,
                        const http::Pairs& parameters);

// The body of a good answer. Throws UsageError with the server's reason for a 400, and std::runtime_error otherwise.
std::string fetch_body(http::Fetch fetch);
// The same for an answer that has already come from `url`.
std::string body_of(http::Fetched reply, const std::string& url);

// Reads an event stream, and returns the data of its `result`. `show` gets that of every earlier event, and writes a
// line to standard error, which is cleared in the end.
std::string fetch_result_event(http::Fetch fetch, const std::function<void(std::string_view data)>& show);

}  // namespace pb::cli
