#pragma once

#include <optional>
#include <string>
#include <vector>

#include "services/worker/page/outline.h"

// The ways in which a site says how it is searched. Each takes the address that relative links start from.
namespace pb::adding {

// A request with {query} in it.
struct SiteSearch {
  // "its search form"
  std::string origin;
  std::string url;
  // A form to POST; empty for a GET.
  std::string body;
  // It sends a field that may hold for one visit only.
  bool has_token = false;
};

// Those of schema.org's SearchAction, and of forms, the likeliest first.
std::vector<SiteSearch> searches_on(const worker::Outline& page, const std::string& url, const std::string& base);

std::optional<SiteSearch> read_open_search(std::string_view description, const std::string& base);

// The words that were searched for, if the address is that of a page of results; else empty.
std::string query_in(const worker::Outline& page, const std::string& url);

// The search that gave the address for these words, if they are in it.
std::optional<SiteSearch> search_behind(const std::string& url, std::string_view words);

}  // namespace pb::adding
