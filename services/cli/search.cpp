#include <unistd.h>

#include <iostream>

#include "common/infra/base/text.h"
#include "services/cli/api_client.h"
#include "services/cli/commands.h"
#include "services/cli/result_text.h"

namespace pb::cli {
namespace {

constexpr Duration kProbePatience = 3s;

template <typename T>
T or_no_result(Result<T> read) {
  if (!read) throw std::runtime_error("the answer is no search result; is --url a Price Buster front end?");
  return std::move(*read);
}

http::Fetch request_for(const SearchFlags& flags, std::string_view route) {
  http::Pairs parameters = flags.parameters;
  parameters.emplace_back("q", join(flags.words, " "));
  if (flags.csv) parameters.emplace_back("format", "csv");
  return api_request(flags.url, flags.api_key, route, parameters);
}

void show_update(std::string_view data) {
  if (const auto update = read_result(data)) std::cerr << kClearLine << progress_text(*update);
}

}  // namespace

int run_search(const SearchFlags& flags) {
  const bool as_table = !flags.json && !flags.csv;
  const std::string body = as_table && isatty(STDERR_FILENO) != 0
                               ? fetch_result_event(request_for(flags, "/v1/search/stream"), show_update)
                               : fetch_body(request_for(flags, "/v1/search"));
  if (flags.csv) {
    std::cout << body;
  } else {
    const ShownResult result = or_no_result(read_result(body));
    std::cout << (as_table ? result_text(result, flags.view) : body + '\n');
  }
  return kDone;
}

int run_probe(const std::string& url) {
  fetch_body({.url = url, .deadline = Clock::now() + kProbePatience});
  return kDone;
}

}  // namespace pb::cli
