#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "common/config/mapping.h"
#include "common/domain/offer/policy.h"
#include "common/domain/offer/retailer_reply.h"
#include "common/infra/base/embedded_file.h"
#include "common/infra/http/message.h"

namespace pb::config {

struct FeedSettings {
  // An absolute path or a URL.
  std::string source;
  std::string sheet;
  http::Pairs headers;
  // What relative product links start from.
  std::string shop_url;
};

// A request with placeholders such as {query}.
struct RequestTemplate {
  std::string url;
  // Used in place of `url` when the search has a barcode.
  std::string gtin_url;
  std::string method = "GET";
  http::Pairs headers;
  std::string body;
  // Placeholders that the settings fill: {api_key}, {marketplace} and so on.
  http::Pairs variables;
  // How the shop wants {query}: at most so many characters, without these, and each word in this form.
  std::size_t query_length_max = 0;
  std::string query_drops;
  std::string word_template;
  std::string word_separator;
};

struct OAuthSettings {
  std::string token_url;
  std::string client_id;
  std::string client_secret;
  std::string scope;
  // The credentials go in a Basic header, not in the form.
  bool basic = true;
};

struct Paging {
  std::size_t max_pages = 1;
  std::size_t page_size = 0;
  // Pointers to the next page's URL and to the number of all items.
  std::string next;
  std::string total;
};

struct JsonSettings {
  RequestTemplate request;
  std::optional<OAuthSettings> oauth;
  Paging paging;
  std::string variants;
  // A second list of items, beside `items`.
  std::string more_items;
  // Gives a message when the reply reports an error.
  std::optional<Rule> error;
  // Any of these means that the shop is throttling.
  std::vector<Test> throttled;
  // Any of these means that a reply without its list is empty rather than broken.
  std::vector<Test> empty;
  bool html_titles = false;
  // The URL lists every product, so it is read like a feed.
  bool catalogue = false;
};

struct ProductPage {
  std::string url;
  // A SKU that the page must hold.
  std::string variant;
  PerField<std::string> stated;
};

struct HtmlSettings {
  RequestTemplate request;
  std::vector<ProductPage> pages;
  // An XPath to the result links, and how many are followed.
  std::string links;
  std::size_t max_links = 5;
  bool obey_robots = true;
};

struct SqlSettings {
  std::string datasource;
  std::string statement;
};

struct Retailer {
  std::string name;
  std::variant<FeedSettings, JsonSettings, HtmlSettings, SqlSettings> source;

  // From `locale`; 0 if unset.
  char decimal_mark = 0;
  // Empty for UTF-8, or what the document itself declares.
  std::string encoding;
  std::optional<std::string> items;
  Mapping mapping;
  Seconds refresh = 1h;

  Terms terms;
  Policy policy;
  std::size_t concurrency = 32;

  // Changes with the settings, and so keeps their cached replies apart.
  std::string digest;
  // What must never be shown.
  std::vector<std::string> secrets;

  // Its offers are held in memory and refreshed, so a search makes no call.
  bool is_catalogue() const;
};

struct Node;
struct Scope;

Retailer read_retailer(const Node& table, Scope scope, std::span<const EmbeddedFile> presets);

// "2/s", "25/10s", "1000/day"
std::vector<RateLimit> read_rate_limits(const Setting& setting);

}  // namespace pb::config
