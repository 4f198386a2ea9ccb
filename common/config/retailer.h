#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "common/config/mapping.h"
#include "common/config/secrets.h"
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
  // The offers of an older file are outdated. Zero for never.
  Seconds stale_after = 400 * 24h;
};

// How a shop wants to be asked: a retailer's `query` table.
struct QueryStyle {
  // {query} has at most so many characters, none of these, and each word in this form.
  std::size_t length_max = 0;
  std::string drops;
  std::string word_template;
  std::string word_separator;
  // The shop looks for the whole query as one piece of text, not for its words.
  bool is_substring = false;
  // The shop knows a barcode only without its padding.
  bool shortest_gtin = false;
  // The shop's own names for {condition}.
  http::Pairs conditions;
  // {filters} joins those of them whose placeholders all have a value.
  std::vector<std::string> filters;
};

// A request with placeholders such as {query}.
struct RequestTemplate {
  std::string url;
  // Used in place of `url` when the search has a barcode.
  std::string gtin_url;
  std::string method = "GET";
  // Of several with one name, the first whose placeholders all have a value is sent.
  http::Pairs headers;
  std::string body;
  // Placeholders that the settings fill: {api_key}, {marketplace} and so on.
  http::Pairs variables;
  QueryStyle style;

  // Whether any part of it has the placeholder, such as "{country}".
  bool mentions(std::string_view placeholder) const;
};

struct OAuthSettings {
  std::string token_url;
  std::string client_id;
  std::string client_secret;
  std::string scope;
  // The credentials go in a Basic header, not in the form.
  bool basic = true;

  // "id:secret", each form-encoded as RFC 6749 asks.
  std::string basic_credentials() const;
};

struct Paging {
  std::size_t max_pages = 1;
  std::size_t page_size = 0;
  // Pointers to the next page's URL and to the number of all items.
  std::string next;
  std::string total;
};

// Price breaks that are tiers: the buyer pays the lowest that applies, and each states how far it is below the regular
// price as the shop entered it.
struct TierSettings {
  // Pointers into the item and into a tier.
  std::string regular_price;
  std::string amount_off;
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
  std::optional<TierSettings> tiers;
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

// Which of the addresses that callers give a `links` retailer reads, and how often.
struct LinkRules {
  // Patterns for http::is_host_among.
  std::vector<std::string> hosts;
  bool allow_private = false;
  // For each host.
  std::vector<RateLimit> rate_limits;
};

// Pages of one of three sorts: a search's results, fixed `pages`, or those that callers name.
struct HtmlSettings {
  RequestTemplate request;
  std::vector<ProductPage> pages;
  // An XPath to the result links, and how many are followed.
  std::string links;
  std::size_t max_links = 5;
  // Of a list of results.
  std::size_t max_pages = 3;
  bool obey_robots = true;
  // Its pages' scripts are run in Chromium.
  bool render = false;
  std::optional<LinkRules> link_rules;
};

struct SqlSettings {
  std::string datasource;
  std::string statement;
};

struct Retailer {
  std::string name;
  // Shown in place of the name; may be empty.
  std::string label;
  // A worker of one's own serves it, so it has no settings but its label.
  bool is_external = false;
  std::variant<FeedSettings, JsonSettings, HtmlSettings, SqlSettings> source;

  // From `locale`; 0 if unset.
  char decimal_mark = 0;
  // Empty for UTF-8, or what the document itself declares.
  std::string encoding;
  std::optional<std::string> items;
  Mapping mapping;
  // The path of a table that corrects single offers; empty for none.
  std::string overrides;
  Seconds refresh = 1h;
  // A catalogue's new copy with a smaller share of the offers is held back for a while.
  std::size_t keep_at_least_percent = 50;

  // Added to every offer's link, which is then put into `link_template` at "{url}".
  http::Pairs link_parameters;
  std::string link_template;

  Terms terms;
  Policy policy;
  std::size_t concurrency = 32;

  // Changes with the settings, and so keeps their cached replies apart.
  std::string digest;
  // Known only to a process that runs the retailer.
  Secrets secrets;
  // A credential may go to a public address without TLS.
  bool allow_plain_text = false;
  // Every HTTP call goes through it; empty for none.
  std::string proxy;

  // That of a JSON API or a search page; null for other kinds.
  const RequestTemplate* request() const;
  // Null unless its kind is `links`.
  const LinkRules* link_rules() const;
  bool renders_pages() const;
  // Its offers are held in memory and refreshed, so a search makes no call.
  bool is_catalogue() const;
};

struct Node;
struct Scope;

Retailer read_retailer(const Node& table, Scope scope, std::span<const EmbeddedFile> presets);

// "2/s", "25/10s", "1000/day"
std::vector<RateLimit> read_rate_limits(const Setting& setting);

}  // namespace pb::config
