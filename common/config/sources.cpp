#include "common/config/sources.h"

#include "common/infra/base/text.h"
#include "common/infra/http/url.h"

namespace pb::config {
namespace {

constexpr Seconds kStaleAfterMax = 100 * 366 * 24h;
constexpr auto kJson = PathSyntax::kJsonPointer;
constexpr std::array<std::string_view, 2> kMethods = {"GET", "POST"};
constexpr std::array<std::string_view, 5> kVariableKeys = {"api_key", "client_id", "client_secret", "marketplace",
                                                           "postal_code"};
constexpr std::array<std::string_view, 17> kPlaceholders = {
    "query",     "gtin",    "mpn",       "brand",         "page",        "offset",      "page_size",
    "currency",  "api_key", "client_id", "client_secret", "marketplace", "postal_code", "marketplace_country",
    "condition", "country", "filters"};

std::string read_url(const Setting& setting) {
  const auto url = setting.text();
  if (!url) return {};
  if (!http::is_web_url(*url)) setting.fail("must start with http:// or https://");
  const std::size_t host_end = url->find_first_of("/?", url->find("://") + 3);
  if (contains(url->substr(0, host_end), "{")) setting.fail("cannot have a placeholder in its host");
  if (http::origin_of(url->substr(0, host_end)).empty()) setting.fail("is not a valid URL");
  return *url;
}

// `path` is for presets, whose users give only the shop's address.
std::string under(std::string_view base, std::string_view path) {
  if (http::is_web_url(path)) return std::string(path);
  while (!path.empty() && base.ends_with('/')) base.remove_suffix(1);
  return cat(base, path);
}

http::Pairs read_headers(const Setting& setting) {
  http::Pairs headers;
  for (const Setting& header : setting.members()) {
    const auto fits = [](char c) { return is_alphanumeric(c) || c == '-' || c == '_'; };
    if (!std::ranges::all_of(header.key(), fits)) header.fail("is not a valid header name");
    for (const Setting& value : header.items()) headers.emplace_back(header.key(), value.text().value_or(""));
  }
  return headers;
}

void check_placeholders(const Setting& setting) {
  const std::string url = setting.text().value_or("");
  for (std::size_t open = url.find('{'); open != std::string::npos; open = url.find('{', open + 1)) {
    const std::string name = url.substr(open + 1, url.find('}', open) - open - 1);
    const bool is_name = std::ranges::all_of(name, [](char c) { return is_letter(c) || c == '_'; });
    if (is_name && !has(kPlaceholders, name)) {
      setting.fail(
          cat("has the unknown placeholder {", name, "}; did you mean {", nearest_name(name, kPlaceholders), "}?"));
    }
  }
}

QueryStyle read_query_style(const Setting& setting) {
  Section section(setting);
  QueryStyle style{.length_max = section["max_length"].count(1, 10'000).value_or(0),
                   .drops = section["drop"].text().value_or(""),
                   .word_template = section["each_word"].text().value_or(""),
                   .word_separator = section["between_words"].text().value_or(""),
                   .is_substring = section["substring"].flag().value_or(false),
                   .shortest_gtin = section["shortest_gtin"].flag().value_or(false),
                   .filters = section["filters"].texts()};
  for (const Setting& filter : section["filters"].items()) check_placeholders(filter);
  for (const Setting& condition : section["conditions"].members()) {
    if (!kConditionNames.find(condition.key())) condition.fail("must be named new, used or refurbished");
    style.conditions.emplace_back(condition.key(), condition.text().value_or(""));
  }
  section.finish();
  return style;
}

RequestTemplate read_request(Section& section) {
  RequestTemplate request;
  const std::string base = read_url(section["url"]);
  for (const std::string_view key : {"url", "path", "gtin_path"}) check_placeholders(section[key]);
  request.url = under(base, section["path"].text().value_or(""));
  if (const auto path = section["gtin_path"].text()) request.gtin_url = under(base, *path);
  request.headers = read_headers(section["headers"]);
  request.body = section["body"].text().value_or("");
  request.method = to_upper(section["method"].text().value_or(request.body.empty() ? "GET" : "POST"));
  if (!has(kMethods, request.method)) section["method"].fail(R"(must be "GET" or "POST")");
  if (request.method == "GET" && !request.body.empty()) section["body"].fail("needs method = \"POST\"");

  for (const std::string_view key : kVariableKeys)
    request.variables.emplace_back(key, section[key].text().value_or(""));
  const std::string marketplace = section["marketplace"].text().value_or("");
  request.variables.emplace_back("marketplace_country", marketplace.substr(marketplace.rfind('_') + 1));
  request.variables.emplace_back("currency", to_upper(section["currency"].text().value_or("")));
  request.style = read_query_style(section["query"]);
  return request;
}

OAuthSettings read_oauth(Section& retailer) {
  constexpr std::array<std::string_view, 2> kPlaces = {"header", "form"};
  Section section(retailer["oauth"]);
  const auto credential = [&](std::string_view key) {
    const Setting own = section[key];
    if (!own.present()) retailer.require(key);
    return (own.present() ? own : retailer[key]).text().value_or("");
  };
  OAuthSettings oauth;
  const std::string token_url = section["token_url"].text().value_or("");
  oauth.token_url = under(http::origin_of(retailer["url"].text().value_or("")), token_url);
  oauth.scope = section["scope"].text().value_or("");
  oauth.basic = section["credentials_in"].one_of(kPlaces).value_or("header") == "header";
  oauth.client_id = credential("client_id");
  oauth.client_secret = credential("client_secret");
  section.finish();
  section.require("token_url");
  return oauth;
}

Paging read_paging(const Setting& setting) {
  Section section(setting);
  Paging paging{.max_pages = section["max_pages"].count(1, 1000).value_or(setting.present() ? 3 : 1),
                .page_size = section["page_size"].count(1, 10'000).value_or(0),
                .next = read_path(section["next"], kJson).value_or(""),
                .total = read_path(section["total"], kJson).value_or("")};
  section.finish();
  return paging;
}

TierSettings read_tiers(const Setting& setting) {
  Section section(setting);
  TierSettings tiers{.regular_price = read_path(section["regular_price"], kJson).value_or(""),
                     .amount_off = read_path(section["amount_off"], kJson).value_or("")};
  section.finish();
  section.require("regular_price");
  section.require("amount_off");
  return tiers;
}

ProductPage read_page(const Setting& setting) {
  if (!setting.is(Node::Type::kTable)) return {.url = read_url(setting)};
  Section section(setting);
  ProductPage page{.url = read_url(section["url"]), .variant = section["variant"].text().value_or("")};
  for (const Field field : kFields) {
    if (field != Field::kUrl) page.stated[field] = section[kFieldNames[field]].text().value_or("");
  }
  section.finish();
  section.require("url");
  return page;
}

}  // namespace

FeedSettings read_feed_settings(Section& section) {
  FeedSettings feed{.source = section["source"].path_or_url().value_or(""),
                    .sheet = section["sheet"].text().value_or(""),
                    .headers = read_headers(section["headers"]),
                    .shop_url = read_url(section["url"])};
  if (const auto age = section["stale_after_s"].integer(0, kStaleAfterMax.count())) feed.stale_after = Seconds(*age);
  section.finish();
  section.require("source");
  return feed;
}

JsonSettings read_json_settings(Section& section) {
  JsonSettings json{.request = read_request(section),
                    .paging = read_paging(section["paging"]),
                    .variants = read_path(section["variants"], kJson).value_or(""),
                    .more_items = read_path(section["more_items"], kJson).value_or(""),
                    .throttled = read_tests(section["throttled"], kJson),
                    .empty = read_tests(section["empty"], kJson),
                    .html_titles = section["html_titles"].flag().value_or(false),
                    .catalogue = section["catalogue"].flag().value_or(false)};
  if (section["error"].present()) json.error = read_rule(section["error"], kJson);
  if (section["tiers"].present()) json.tiers = read_tiers(section["tiers"]);
  const bool has_oauth = section["oauth"].present();
  section.finish();
  section.require("url");
  if (has_oauth) json.oauth = read_oauth(section);
  if (contains(json.request.url, "{api_key}")) section.require("api_key");
  return json;
}

HtmlSettings read_html_settings(Section& section) {
  HtmlSettings html{.request = read_request(section), .links = section["links"].text().value_or("")};
  for (const Setting& page : section["pages"].items()) html.pages.push_back(read_page(page));
  html.max_links = section["max_links"].count(0, 50).value_or(html.max_links);
  Section paging(section["paging"]);
  html.max_pages = paging["max_pages"].count(1, 1000).value_or(html.max_pages);
  paging.finish();
  html.render = section["render"].flag().value_or(false);
  html.obey_robots = section["obey_robots"].flag().value_or(true);
  section.finish();
  if (section["url"].present() == !html.pages.empty()) section.table().fail("needs either `url` or `pages`");
  return html;
}

HtmlSettings read_links_settings(Section& section) {
  LinkRules rules{.allow_private = section["allow_private"].flag().value_or(false),
                  .rate_limits = read_rate_limits(section["rate_limit"])};
  if (!section["rate_limit"].present()) rules.rate_limits = {{1, 2s}};
  const Setting hosts = section["hosts"];
  if (hosts.present() && hosts.items().empty())
    hosts.fail("must not be empty; leave it out to allow every public host");
  for (const std::string& pattern : hosts.texts()) {
    const std::string_view name = std::string_view(pattern).substr(pattern.starts_with("*.") ? 2 : 0);
    if (pattern != "*" &&
        (name.empty() || name.find_first_of("*/ ") != std::string::npos || std::ranges::count(name, ':') == 1))
      hosts.fail(cat("cannot have ", quote(pattern), R"(; write "shop.example" or "*.shop.example", with no port)"));
    rules.hosts.push_back(to_lower(pattern));
  }
  HtmlSettings html{.obey_robots = section["obey_robots"].flag().value_or(true),
                    .render = section["render"].flag().value_or(false),
                    .link_rules = std::move(rules)};
  section.finish();
  return html;
}

SqlSettings read_sql_settings(Section& section) {
  SqlSettings sql{.datasource = section["datasource"].text().value_or(""),
                  .statement = section["statement"].text().value_or("")};
  section.finish();
  section.require("datasource");
  section.require("statement");
  return sql;
}

}  // namespace pb::config
