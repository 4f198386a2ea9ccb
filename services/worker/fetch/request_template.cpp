#include "services/worker/fetch/request_template.h"

#include <utility>

#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"
#include "common/infra/http/url.h"
#include "common/infra/json/writer.h"

namespace pb::worker {
namespace {

enum class Syntax : std::uint8_t { kUrl, kHeader, kJson, kXml };

// Follows the quotation marks of a JSON or GraphQL text, to know how deep in strings the next value lands.
class StringDepth {
 public:
  void read(std::string_view text) {
    for (const char c : text) {
      if (c == '"' && backslashes_ % 2 == 0) depth_ = depth_ == 0 ? 1 : 0;
      if (c == '"' && backslashes_ % 4 == 1 && depth_ > 0) depth_ = 3 - depth_;
      backslashes_ = c == '\\' ? backslashes_ + 1 : 0;
    }
  }
  // 2 is a GraphQL string within a JSON string.
  int depth() const { return depth_; }

 private:
  int depth_ = 0;
  int backslashes_ = 0;
};

std::string json_escaped(std::string_view text) {
  std::string escaped;
  json::append_escaped(escaped, text);
  return escaped;
}

std::string xml_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped += has(std::string_view("&<>\"'"), c) ? cat("&#", int{c}, ';') : std::string(1, c);
  return escaped;
}

std::string as_the_shop_wants(std::string_view text, const config::QueryStyle& style) {
  std::string wanted(text);
  std::ranges::replace_if(wanted, [&](char c) { return is_ascii(c) && has(style.drops, c); }, ' ');
  wanted = tidy(wanted);
  if (style.length_max == 0) return wanted;
  std::size_t end = 0;
  for (std::size_t count = 0; count < style.length_max && end < wanted.size(); ++count) next_character(wanted, end);
  // Half a word would match nothing.
  if (end < wanted.size()) end = std::min(end, wanted.rfind(' ', end));
  return wanted.substr(0, end);
}

class Filler {
 public:
  Filler(const config::RequestTemplate& request, http::Pairs values) : request_(request), values_(std::move(values)) {}

  std::string fill(std::string_view text, Syntax syntax) {
    std::string filled;
    StringDepth strings;
    lacked_value_ = false;
    while (!text.empty()) {
      const auto* value = value_at(text);
      const std::size_t length = value != nullptr ? value->first.size() + 2 : std::min(text.find('{', 1), text.size());
      strings.read(text.substr(0, length));
      filled += value != nullptr ? expand(*value, syntax, strings.depth()) : std::string(text.substr(0, length));
      text.remove_prefix(length);
      if (value != nullptr && syntax == Syntax::kUrl && is_unset_filter(*value)) drop_parameter(filled, text);
    }
    return filled;
  }

  // Makes {filters} of those of the shop's filters whose placeholders all have a value.
  void join_filters() {
    std::vector<std::string> filters;
    for (const std::string& filter : request_.style.filters) {
      std::string filled = fill(filter, Syntax::kHeader);
      if (!lacked_value_) filters.push_back(std::move(filled));
    }
    values_.emplace_back("filters", join(filters, ","));
  }

  // In the last text filled.
  bool lacked_value() const { return lacked_value_; }

 private:
  using Value = http::Pairs::value_type;

  static bool is_unset_filter(const Value& value) {
    return value.second.empty() && is_one_of(value.first, {"condition", "country", "filters"});
  }

  // A shop may take an empty filter for a wrong one, so "&country=" is left out whole.
  static void drop_parameter(std::string& filled, std::string_view& rest) {
    if (!filled.ends_with('=') || !(rest.empty() || rest.starts_with('&'))) return;
    filled.resize(filled.find_last_of("?&") + 1);
    if (!rest.empty()) {
      rest.remove_prefix(1);
    } else if (!filled.empty()) {
      filled.pop_back();
    }
  }

  const Value* value_at(std::string_view text) const {
    if (!text.starts_with('{')) return nullptr;
    const std::string_view name = text.substr(1, text.find('}') - 1);
    if (name.size() + 1 == text.size()) return nullptr;
    for (const http::Pairs* list : {&std::as_const(values_), &request_.variables}) {
      if (const auto found = std::ranges::find(*list, name, &Value::first); found != list->end()) return &*found;
    }
    return nullptr;
  }

  std::string expand(const Value& value, Syntax syntax, int depth) {
    const auto& [name, text] = value;
    lacked_value_ = lacked_value_ || text.empty();
    if (is_one_of(name, {"page", "offset", "page_size"})) return text;
    if (name != "query" || request_.style.word_template.empty()) return escape(text, syntax, depth);
    std::vector<std::string> words;
    for (const std::string_view word : split_any(text, " ")) {
      words.push_back(replace_all(request_.style.word_template, "{word}", escape(word, syntax, std::max(depth, 1))));
    }
    return join(words, request_.style.word_separator);
  }

  static std::string escape(std::string_view text, Syntax syntax, int depth) {
    if (syntax == Syntax::kUrl) return http::percent_encode(text);
    if (syntax == Syntax::kHeader) return tidy(text);
    if (syntax == Syntax::kXml) return xml_escaped(text);
    if (depth == 0) return cat('"', json_escaped(text), '"');
    return depth == 1 ? json_escaped(text) : json_escaped(json_escaped(text));
  }

  const config::RequestTemplate& request_;
  http::Pairs values_;
  bool lacked_value_ = false;
};

std::string content_type_of(const config::RequestTemplate& request) {
  if (const auto stated = http::find_header(request.headers, "Content-Type"); !stated.empty()) return to_lower(stated);
  const std::string_view body = trim(request.body);
  if (body.starts_with('<')) return "application/xml";
  return body.starts_with('{') || body.starts_with('[') ? "application/json" : "application/x-www-form-urlencoded";
}

std::string condition_for(const Query& query, const config::QueryStyle& style) {
  if (!query.condition) return {};
  const std::string_view name = kConditionNames[*query.condition];
  return std::string(style.conditions.empty() ? name : http::find_header(style.conditions, name));
}

// The values that depend on the buyer. The configured postal code lies in the marketplace's own country.
void add_buyer_values(const Query& query, const config::RequestTemplate& request, http::Pairs& values) {
  values.emplace_back("condition", condition_for(query, request.style));
  values.emplace_back("country", query.country);
  if (query.country.empty()) return;
  const auto home = country_code(http::find_header(request.variables, "marketplace_country"));
  if (home && query.country != *home) values.emplace_back("postal_code", "");
}

Syntax syntax_of(std::string_view content_type) {
  if (contains(content_type, "urlencoded")) return Syntax::kUrl;
  return contains(content_type, "xml") ? Syntax::kXml : Syntax::kJson;
}

}  // namespace

ShopQuery::ShopQuery(const config::RequestTemplate& request, const Query& query)
    : request_(request),
      query_(query),
      url_(query.gtin.empty() || request.gtin_url.empty() ? request.url : request.gtin_url) {}

bool ShopQuery::uses(std::string_view placeholder) const {
  return contains(url_, placeholder) || contains(request_.body, placeholder) ||
         std::ranges::any_of(request_.headers,
                             [&](const auto& header) { return contains(header.second, placeholder); });
}

bool ShopQuery::can_be_asked() const {
  if (uses("{query}") || (uses("{gtin}") && !query_.gtin.empty()) || (uses("{mpn}") && !query_.mpn.empty()))
    return true;
  return !uses("{gtin}") && !uses("{mpn}");
}

bool ShopQuery::is_barcode_search(std::size_t offer_count) const {
  if (query_.gtin.empty() || (uses("{query}") && query_.text() != query_.gtin) ||
      (uses("{mpn}") && !query_.mpn.empty()))
    return false;
  // A search box that knows no barcodes may answer with anything, but hardly with one product.
  return uses("{gtin}") || (uses("{query}") && offer_count == 1);
}

http::Fetch ShopQuery::fetch(std::size_t page, std::size_t page_size, std::size_t offset) const {
  http::Pairs values = {{"query", as_the_shop_wants(query_.text(), request_.style)},
                        {"gtin", query_.gtin},
                        {"mpn", query_.mpn},
                        {"brand", query_.brand},
                        {"page", cat(page + 1)},
                        {"offset", cat(offset)},
                        {"page_size", cat(page_size)}};
  add_buyer_values(query_, request_, values);
  Filler filler(request_, std::move(values));
  filler.join_filters();
  http::Fetch fetch{.url = filler.fill(url_, Syntax::kUrl), .method = request_.method};
  for (const auto& [name, value] : request_.headers) {
    std::string filled = filler.fill(value, Syntax::kHeader);
    if (!filler.lacked_value() && http::find_header(fetch.headers, name).empty())
      fetch.headers.emplace_back(name, std::move(filled));
  }
  if (request_.body.empty()) return fetch;
  const std::string content_type = content_type_of(request_);
  fetch.body = filler.fill(request_.body, syntax_of(content_type));
  if (http::find_header(fetch.headers, "Content-Type").empty())
    fetch.headers.emplace_back("Content-Type", content_type);
  return fetch;
}

std::string ShopQuery::text() const {
  const http::Fetch first = fetch();
  std::string text = cat(first.url, '\n', first.body);
  for (const auto& [name, value] : first.headers) text += cat('\n', value);
  return text;
}

}  // namespace pb::worker
