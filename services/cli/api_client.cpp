#include "services/cli/api_client.h"

#include <iostream>

#include "common/infra/base/text.h"
#include "common/infra/http/url.h"
#include "common/infra/json/json.h"
#include "services/cli/commands.h"
#include "services/cli/table.h"

namespace pb::cli {
namespace {

// The front end keeps the deadline. This only ends the wait for one that has frozen.
constexpr Duration kPatience = 2min;

std::string detail_of(std::string_view problem) {
  const auto document = json::parse(problem);
  return document ? printable(document->root()["detail"].text()) : "";
}

}  // namespace

http::Fetch api_request(const std::string& url, const std::string& api_key, std::string_view route,
                        const http::Pairs& parameters) {
  if (!http::is_web_url(url)) throw UsageError("--url must start with http:// or https://");
  http::Fetch fetch{.url = cat(url.substr(0, url.find_last_not_of('/') + 1), route), .bytes_max = kFeedBytesMax};
  char separator = '?';
  for (const auto& [name, value] : parameters)
    fetch.url += cat(std::exchange(separator, '&'), name, '=', http::percent_encode(value));
  if (!api_key.empty()) fetch.headers.emplace_back("Authorization", "Bearer " + api_key);
  const auto deadline = parse_integer(http::find_header(parameters, "deadline_ms")).value_or(0);
  fetch.deadline = Clock::now() + kPatience + Millis(std::clamp<std::int64_t>(deadline, 0, kDurationMsMax));
  return fetch;
}

std::string fetch_body(http::Fetch fetch) {
  const std::string url = fetch.url;
  return body_of(http::fetch_blocking(std::move(fetch)), url);
}

std::string body_of(http::Fetched reply, const std::string& url) {
  if (reply.outcome != http::Fetched::Outcome::kAnswered)
    throw std::runtime_error(cat("cannot reach ", http::origin_of(url), ": ", reply.error));
  if (reply.status >= 200 && reply.status < 300) return std::move(reply.body);
  const std::string detail = detail_of(reply.body);
  if (reply.status == 400) throw UsageError(detail);
  throw std::runtime_error(cat("HTTP ", reply.status, detail.empty() ? "" : ": ", detail));
}

std::string fetch_result_event(http::Fetch fetch, const std::function<void(std::string_view data)>& show) {
  std::string unread;
  std::string result;
  std::string error;
  fetch.sink = [&](std::string_view piece) {
    // A long event is not searched again for each of its pieces.
    const std::size_t searched = std::max<std::size_t>(unread.size(), 1) - 1;
    unread += piece;
    for (std::size_t end = unread.find("\n\n", searched); end != std::string::npos; end = unread.find("\n\n")) {
      const std::string_view event = std::string_view(unread).substr(0, end);
      const std::string_view data = event.substr(std::min(event.find('{'), end));
      if (event.starts_with("event: result")) {
        result = data;
      } else if (event.starts_with("event: error")) {
        error = detail_of(data);
      } else if (!data.empty()) {
        show(data);
      }
      unread.erase(0, end + 2);
    }
    return true;
  };
  fetch_body(std::move(fetch));
  std::cerr << kClearLine;
  if (!error.empty()) throw std::runtime_error(error);
  return result;
}

}  // namespace pb::cli
