#include "common/config/retailer.h"

#include "common/config/sources.h"
#include "common/infra/base/encoding.h"
#include "common/infra/base/hash.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"
#include "common/infra/http/url.h"

namespace pb::config {
namespace {

enum class Kind : std::uint8_t { kFeed, kJson, kHtml, kSql, kLinks, kExternal };
constexpr auto kKindNames = enum_names<Kind>("feed", "json", "html", "sql", "links", "external");

Node with_preset(const Setting& table, std::span<const EmbeddedFile> presets) {
  std::vector<std::string_view> names;
  for (const EmbeddedFile& file : presets) names.push_back(file.name.substr(0, file.name.rfind('.')));
  const auto name = Section(table)["preset"].one_of(names);
  if (!name) return table.node();
  return with_defaults(table.node(), parse_toml(find_embedded(presets, *name + ".toml").value(), "preset " + *name));
}

Kind read_kind(Section& section) {
  if (const auto kind = section["kind"].choice(kKindNames)) return *kind;
  for (const Setting& member : section.table().members()) {
    constexpr std::array<std::string_view, 12> kLikely = {"kind",  "preset", "source", "url",    "currency", "locale",
                                                          "items", "fields", "pages",  "method", "sheet",    "api_key"};
    const std::string_view nearest = nearest_name(member.key(), kLikely);
    if (is_one_of(nearest, {"kind", "preset"}) && member.key().size() <= nearest.size() + 1) {
      member.fail(cat("is not a setting here; did you mean `", nearest, "`?"));
    }
  }
  section.table().fail(cat("needs a `kind` (", join(kKindNames.all, ", "), ") or a `preset`"));
}

std::optional<Decimal> read_percent(const Setting& setting, std::int64_t below) {
  const auto percent = setting.amount();
  if (percent && *percent >= Decimal(below)) setting.fail(cat("must be below ", below));
  return percent;
}

// One amount, or a table by country in which "*" stands for all others.
void read_shipping_rates(const Setting& setting, Terms& terms) {
  if (!setting.is(Node::Type::kTable)) {
    terms.shipping = setting.amount();
    return;
  }
  for (const Setting& rate : setting.members()) {
    const auto country = country_code(rate.key());
    if (!country && rate.key() != "*") rate.fail(R"(must be named by a country code such as DE, or by "*")");
    const auto amount = rate.amount();
    if (!country) terms.shipping = amount;
    if (country && amount) terms.shipping_by_country.emplace_back(*country, *amount);
  }
  if (terms.shipping_by_country.size() > kShippingRatesMax)
    setting.fail(cat("has more than ", kShippingRatesMax, " countries"));
}

void read_tax_basis(Section& section, Terms& terms) {
  constexpr std::array<std::string_view, 2> kBases = {"gross", "net"};
  terms.included_tax_percent = read_percent(section["included_tax_percent"], 1000);
  const auto prices_are = section["prices_are"].one_of(kBases);
  terms.prices_are_net = prices_are == "net";
  terms.terms_are_net = section["terms_are"].one_of(kBases) == "net";
  if (terms.included_tax_percent && (terms.add_tax_percent || terms.prices_are_net)) {
    section["included_tax_percent"].fail("is for gross prices; for net ones, set `add_tax_percent` alone");
  }
  if (terms.add_tax_percent && prices_are == "gross") {
    section["add_tax_percent"].fail("is for net prices; for gross ones, set `included_tax_percent`");
  }
}

Terms read_terms(Section& section) {
  Terms terms{.currency = section["currency"].currency(),
              .discount_percent = read_percent(section["discount_percent"], 100).value_or(Decimal()),
              .add_tax_percent = read_percent(section["add_tax_percent"], 1000),
              .free_shipping_from = section["free_shipping_from"].amount(),
              .min_order_value = section["min_order_value"].amount()};
  for (const Setting& item : section["ships_to"].items()) {
    if (auto country = item.country()) terms.ships_to.push_back(std::move(*country));
  }
  read_shipping_rates(section["shipping"], terms);
  read_tax_basis(section, terms);
  return terms;
}

void read_link_settings(Section& section, Retailer& retailer) {
  for (const Setting& parameter : section["link_params"].members()) {
    if (auto value = parameter.text()) retailer.link_parameters.emplace_back(parameter.key(), std::move(*value));
  }
  const auto link = section["link"].text();
  // The address must not choose the host that the link leads to.
  if (link && (!contains(*link, "{url}") || http::origin_of(link->substr(0, link->find("{url}"))).empty() ||
               link->find_first_of("/?#", link->find("//") + 2) > link->find("{url}"))) {
    section["link"].fail(R"(must be an address with {url} in it, such as "https://go.example/?to={url}")");
  }
  retailer.link_template = link.value_or("");
}

void read_text_settings(Section& section, Retailer& retailer) {
  if (const auto locale = section["locale"].text()) {
    const auto mark = decimal_mark_of_locale(*locale);
    if (!mark) section["locale"].fail("must be a locale such as \"de-DE\"");
    retailer.decimal_mark = *mark;
  }
  retailer.encoding = section["encoding"].text().value_or("");
  if (!retailer.encoding.empty() && !is_known_encoding(retailer.encoding)) {
    section["encoding"].fail(R"(must be an encoding such as "utf-8" or "windows-1252")");
  }
}

std::string read_proxy(const Setting& setting) {
  std::string url = setting.text().value_or("");
  if (url.empty()) return {};
  const std::size_t scheme_end = std::min(url.find("://"), url.size());
  if (!is_one_of(url.substr(0, scheme_end), {"http", "https", "socks5", "socks5h"}) ||
      http::origin_of("http" + url.substr(scheme_end)).empty()) {
    setting.fail(R"(must be a URL such as "http://proxy.example:3128", with http, https, socks5 or socks5h)");
  }
  return url;
}

Secrets secrets_of(const Node& table, const Retailer& retailer) {
  Secrets secrets = find_secrets(table);
  if (const auto* json = std::get_if<JsonSettings>(&retailer.source); json != nullptr && json->oauth)
    secrets.credentials.push_back(json->oauth->basic_credentials());
  return secrets;
}

void describe(const Node& node, std::string& text) {
  text += cat(node.key, '=', node.text, '{');
  for (const Node& child : node.children) describe(child, text);
  text += '}';
}

}  // namespace

bool RequestTemplate::mentions(std::string_view placeholder) const {
  const auto is_in = [&](std::string_view text) { return contains(text, placeholder); };
  return is_in(url) || is_in(gtin_url) || is_in(body) || std::ranges::any_of(style.filters, is_in) ||
         std::ranges::any_of(headers, is_in, &http::Pairs::value_type::second);
}

std::string OAuthSettings::basic_credentials() const {
  return cat(http::percent_encode(client_id), ':', http::percent_encode(client_secret));
}

const RequestTemplate* Retailer::request() const {
  if (const auto* json = std::get_if<JsonSettings>(&source)) return &json->request;
  const auto* html = std::get_if<HtmlSettings>(&source);
  return html == nullptr ? nullptr : &html->request;
}

const LinkRules* Retailer::link_rules() const {
  const auto* html = std::get_if<HtmlSettings>(&source);
  return html == nullptr || !html->link_rules ? nullptr : &*html->link_rules;
}

bool Retailer::renders_pages() const {
  const auto* html = std::get_if<HtmlSettings>(&source);
  return html != nullptr && html->render;
}

bool Retailer::is_catalogue() const {
  if (const auto* json = std::get_if<JsonSettings>(&source)) return json->catalogue;
  if (const auto* html = std::get_if<HtmlSettings>(&source)) return !html->pages.empty();
  return std::holds_alternative<FeedSettings>(source);
}

std::vector<RateLimit> read_rate_limits(const Setting& setting) {
  constexpr std::array<std::pair<std::string_view, Millis>, 4> kUnits = {
      {{"s", 1s}, {"min", 1min}, {"h", 1h}, {"day", 24h}}};
  std::vector<RateLimit> limits;
  for (const std::string& text : setting.texts()) {
    const auto sides = split(text, '/');
    const std::string_view period = sides.back();
    const std::size_t digits = std::min(period.find_first_not_of("0123456789"), period.size());
    const auto* unit = std::ranges::find(kUnits, trim(period.substr(digits)), [](const auto& u) { return u.first; });
    const std::int64_t calls = parse_integer(sides.front()).value_or(0);
    const std::int64_t multiple = digits == 0 ? 1 : parse_integer(period.substr(0, digits)).value_or(0);
    if (sides.size() != 2 || unit == kUnits.end() || calls < 1 || calls > 10'000'000 || multiple < 1 ||
        multiple > kDurationMsMax / unit->second.count()) {
      setting.fail(cat("cannot be ", quote(text), R"(; write "2/s", "30/min", "100/h", "1000/day" or "25/10s")"));
    }
    limits.push_back({calls, unit->second * multiple});
  }
  return limits;
}

Retailer read_retailer(const Node& table, Scope scope, std::span<const EmbeddedFile> presets) {
  const Setting own(&table, "retailers." + table.key, scope);
  if (!is_plain_name(table.key))
    own.fail("must have a name of at most 64 letters, digits, '-', '_' and '.'; `label` may hold any name");
  const Node merged = with_preset(own, presets);
  Section section({&merged, "retailers." + table.key, scope});
  section["preset"];
  section["enabled"];
  const Kind kind = read_kind(section);

  const std::string label = tidy(section["label"].text().value_or(""));
  if (label.size() > kNameBytesMax) section["label"].fail(cat("is longer than ", kNameBytesMax, " bytes"));
  if (kind == Kind::kExternal) {
    section.finish();
    return {.name = table.key, .label = label, .is_external = true};
  }

  Retailer retailer{.name = table.key, .label = label, .terms = read_terms(section)};
  read_text_settings(section, retailer);
  read_link_settings(section, retailer);
  const PathSyntax syntax = kind == Kind::kJson ? PathSyntax::kJsonPointer : PathSyntax::kAny;
  retailer.mapping = read_mapping(section["fields"], syntax);
  retailer.mapping.column_words = read_column_words(section["column_names"]);
  if (kind != Kind::kSql) {
    retailer.allow_plain_text = section["allow_plain_text"].flag().value_or(false);
    retailer.proxy = read_proxy(section["proxy"]);
    retailer.items = read_path(section["items"], syntax);
    retailer.refresh = section["refresh_s"].seconds(1).value_or(retailer.refresh);
  }
  retailer.overrides = section["overrides"].path().value_or("");
  retailer.concurrency = section["concurrency"].count(1, 100'000).value_or(retailer.concurrency);
  Policy& policy = retailer.policy;
  policy.timeout = section["timeout_ms"].milliseconds().value_or(policy.timeout);
  policy.rate_limits = read_rate_limits(section["rate_limit"]);
  policy.merge_requests = section["merge_requests"].flag().value_or(policy.merge_requests);
  policy.pause_after_failures =
      section["pause_after_failures"].integer(0, 1'000'000).value_or(policy.pause_after_failures);
  const auto cache = section["cache_s"].seconds();

  if (kind == Kind::kFeed || kind == Kind::kHtml) {
    retailer.keep_at_least_percent =
        section["keep_at_least_percent"].count(0, 100).value_or(retailer.keep_at_least_percent);
  }

  switch (kind) {
    case Kind::kFeed:
      retailer.source = read_feed_settings(section);
      break;
    case Kind::kJson:
      retailer.source = read_json_settings(section);
      break;
    case Kind::kHtml:
      retailer.source = read_html_settings(section);
      break;
    case Kind::kLinks:
      retailer.source = read_links_settings(section);
      // They hold for each host, which the broker does not know.
      policy.rate_limits.clear();
      break;
    case Kind::kSql:
      retailer.source = read_sql_settings(section);
      break;
    case Kind::kExternal:
      break;
  }
  policy.cache = cache.value_or(retailer.is_catalogue() ? 0s : 60s);
  if (const RequestTemplate* request = retailer.request(); request != nullptr && !retailer.is_catalogue()) {
    policy.wants_condition = request->mentions("{condition}");
    policy.wants_country = request->mentions("{country}");
  }

  std::string description = join(scope.resolved, "\n");
  // Neither changes what the retailer answers.
  for (const Node& member : merged.children) {
    if (!is_one_of(member.key, {"label", "enabled"})) describe(member, description);
  }
  retailer.digest = to_hex(stable_hash(description));
  if (scope.runs) retailer.secrets = secrets_of(table, retailer);
  return retailer;
}

}  // namespace pb::config
