#include <nlohmann/json.hpp>
#include <unistd.h>

#include <iostream>

#include "common/infra/base/text.h"
#include "common/infra/http/client.h"
#include "common/infra/http/url.h"
#include "services/cli/commands.h"
#include "services/cli/result_text.h"
#include "services/cli/table.h"

namespace pb::cli {
namespace {

// The front end keeps the deadline. This only ends the wait for one that has frozen.
constexpr Duration kPatience = 2min;
constexpr Duration kProbePatience = 3s;
constexpr std::string_view kClearLine = "\r\x1b[K";

template <typename T>
T or_no_result(Result<T> read) {
  if (!read) throw std::runtime_error("the answer is no search result; is --url a Price Buster front end?");
  return std::move(*read);
}

http::Fetch request_for(const SearchFlags& flags, std::string_view route) {
  if (!http::is_web_url(flags.url)) throw UsageError("--url must start with http:// or https://");
  http::Fetch fetch{.url = cat(flags.url.substr(0, flags.url.find_last_not_of('/') + 1), route,
                               "?q=", http::percent_encode(join(flags.words, " ")))};
  for (const auto& [name, value] : flags.parameters) fetch.url += cat('&', name, '=', http::percent_encode(value));
  if (flags.csv) fetch.url += "&format=csv";
  if (!flags.api_key.empty()) fetch.headers.emplace_back("Authorization", "Bearer " + flags.api_key);
  const auto deadline = parse_integer(http::find_header(flags.parameters, "deadline_ms")).value_or(0);
  fetch.deadline = Clock::now() + kPatience + Millis(std::clamp<std::int64_t>(deadline, 0, kDurationMsMax));
  return fetch;
}

std::string body_of(http::Fetched reply, const std::string& url) {
  if (reply.outcome != http::Fetched::Outcome::kAnswered)
    throw std::runtime_error(cat("cannot reach ", http::origin_of(url), ": ", reply.error));
  if (reply.status == 200) return std::move(reply.body);
  const auto problem = nlohmann::json::parse(reply.body, nullptr, false);
  const bool has_detail = problem.contains("detail") && problem["detail"].is_string();
  const std::string detail = has_detail ? printable(problem["detail"].get<std::string>()) : "";
  if (reply.status == 400) throw UsageError(detail);
  throw std::runtime_error(cat("HTTP ", reply.status, detail.empty() ? "" : ": ", detail));
}

// Returns the data of the last event, which is the result.
std::string fetch_showing_progress(const SearchFlags& flags) {
  std::string unread;
  std::string result;
  http::Fetch fetch = request_for(flags, "/v1/search/stream");
  fetch.bytes_max = kFeedBytesMax;
  fetch.sink = [&](std::string_view piece) {
    unread += piece;
    for (std::size_t end = unread.find("\n\n"); end != std::string::npos; end = unread.find("\n\n")) {
      const std::string_view event = std::string_view(unread).substr(0, end);
      const std::string_view data = event.substr(std::min(event.find('{'), end));
      if (event.starts_with("event: result")) result = data;
      if (const auto update = read_result(data)) std::cerr << kClearLine << progress_text(*update);
      unread.erase(0, end + 2);
    }
    return true;
  };
  http::Fetched reply = http::fetch_blocking(std::move(fetch));
  std::cerr << kClearLine;
  body_of(std::move(reply), flags.url);
  return result;
}

}  // namespace

int run_search(const SearchFlags& flags) {
  const bool as_table = !flags.json && !flags.csv;
  const std::string body = as_table && isatty(STDERR_FILENO) != 0
                               ? fetch_showing_progress(flags)
                               : body_of(http::fetch_blocking(request_for(flags, "/v1/search")), flags.url);
  if (flags.csv) {
    std::cout << body;
  } else {
    const ShownResult result = or_no_result(read_result(body));
    std::cout << (as_table ? result_text(result, flags.view) : body + '\n');
  }
  return kDone;
}

int run_probe(const std::string& url) {
  body_of(http::fetch_blocking({.url = url, .deadline = Clock::now() + kProbePatience}), url);
  return kDone;
}

}  // namespace pb::cli
