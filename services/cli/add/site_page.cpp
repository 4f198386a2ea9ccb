#include "services/cli/add/site_page.h"

#include <algorithm>

#include "common/domain/money/country_currency.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"
#include "common/infra/http/url.h"
#include "services/cli/add/address.h"
#include "services/cli/add/site_words.h"
#include "services/worker/page/page.h"
#include "services/worker/reading/source_error.h"

namespace pb::adding {
namespace {

constexpr std::size_t kShellTextBytesMax = 150;
constexpr std::size_t kSiteLinksMax = 200;
constexpr std::size_t kValueDistanceMax = 40;

// The values that follow a key in a script or a tag, as in `"key": "value"` or `key" content="value"`.
std::vector<std::string_view> values_after(std::string_view html, std::string_view key) {
  std::vector<std::string_view> values;
  for (std::size_t at = html.find(key); at != std::string::npos; at = html.find(key, at + 1)) {
    const auto words = split_any(html.substr(at + key.size(), kValueDistanceMax), "\"'\\:= ,;{}<>\r\n");
    const std::size_t first = !words.empty() && is_one_of(words.front(), {"content", "active"}) ? 1 : 0;
    if (first < words.size()) values.push_back(words[first]);
  }
  return values;
}

// A key that has several currencies is part of a list to choose from.
std::optional<Currency> stated_currency(std::string_view html) {
  for (const std::string_view key : {"Shopify.currency", "priceCurrency", "price:currency", "currencyCode",
                                     "currency_code", "iso_code", "currency"}) {
    std::vector<Currency> found;
    for (const std::string_view value : values_after(html, key)) {
      const auto currency = value == to_upper(value) ? Currency::parse(value) : std::nullopt;
      if (currency && !has(found, *currency)) found.push_back(*currency);
    }
    if (found.size() == 1) return found.front();
  }
  return std::nullopt;
}

std::optional<Currency> likely_currency(const std::string& url, std::string_view locale) {
  const std::string host = http::host_of(url);
  const std::string domain = host.substr(host.rfind('.') + 1);
  const auto parts = split_any(locale, "-_");
  if (domain.size() == 2 && !is_word(SiteWord::kGenericDomain, domain)) {
    if (const auto currency = currency_of_country(country_code(domain).value_or(""))) return currency;
  }
  if (parts.size() >= 2) return currency_of_country(country_code(parts.back()).value_or(""));
  // The languages of one country each, whose currency's sign others share.
  const http::Pairs countries = {{"sv", "SE"}, {"da", "DK"}, {"nb", "NO"}, {"nn", "NO"},
                                 {"no", "NO"}, {"is", "IS"}, {"ja", "JP"}, {"zh", "CN"}};
  return currency_of_country(http::find_header(countries, locale));
}

bool is_search_box(xml::Node node) {
  if (node.name() != "input" || !is_one_of(node.attribute("type"), {"", "text", "search"})) return false;
  return is_word(SiteWord::kQueryName, node.attribute("name")) || node.parent().attribute("role") == "search" ||
         std::ranges::any_of(node.attributes(),
                             [](xml::Node each) { return has_word(SiteWord::kSearch, each.text()); });
}

class SitePageReader {
 public:
  SitePageReader(std::string_view html, const worker::Outline& page, const std::string& url)
      : html_(html), page_(page), site_{.url = url}, base_(http::resolve_url(url, page.meta("base")).value_or(url)) {}

  SitePage read(std::optional<Currency> given) {
    site_.site_name = clip(tidy(page_.meta("og:site_name")), kNameBytesMax);
    site_.currency = {stated_currency(html_), likely_currency(site_.url, trim(page_.root().attribute("lang")))};
    site_.has_scripts = std::ranges::any_of(
        page_.scripts(), [](xml::Node script) { return !contains(script.attribute("type"), "json"); });
    site_.searches = searches_on(page_, site_.url, base_);
    std::erase_if(site_.searches, [&](const SiteSearch& search) { return !is_same_site(search.url, site_.url); });
    site_.query = query_in(page_, site_.url);
    read_products(given.value_or(site_.currency.stated.value_or(site_.currency.likely.value_or(kEuro))));
    for (const Currency currency : kCurrenciesOfSharedSigns) {
      if (site_.titles.empty() && !given) read_products(currency);
    }
    site_.is_shell =
        site_.has_scripts && site_.titles.empty() && page_.text_of(page_.boxes().front()).size() <= kShellTextBytesMax;
    page_.root().walk([&](xml::Node node) {
      read_reference(node);
      site_.has_search_box = site_.has_search_box || is_search_box(node);
      return true;
    });
    find_roots();
    find_platforms();
    read_links();
    return std::move(site_);
  }

 private:
  // Empty for an address at another site.
  std::string own_url(std::string_view reference) const {
    const std::string url = http::resolve_url(base_, reference.substr(0, reference.find('#'))).value_or("");
    return !reference.empty() && is_same_site(url, site_.url) ? url : "";
  }

  void add_root(std::string_view path) {
    if (std::string root = folder_url(site_.url, path); !has(site_.roots, root)) site_.roots.push_back(std::move(root));
  }

  void read_reference(xml::Node node) {
    if (!is_one_of(node.name(), {"link", "script"})) return;
    const std::string url = own_url(node.attribute(node.name() == "link" ? "href" : "src"));
    if (url.empty()) return;
    if (contains(node.attribute("type"), "opensearchdescription") || node.attribute("rel") == "search") {
      if (site_.open_search_url.empty()) site_.open_search_url = url;
    } else if (contains(node.attribute("rel"), "api.w.org")) {
      wordpress_api_ = url;
    } else if (const std::string path = path_of(url); contains(path, "/wp-content/")) {
      wordpress_folder_ = path.substr(0, path.find("/wp-content/"));
    }
  }

  // A shop may lie in a folder of its host. Its search then lies in that folder too.
  void find_roots() {
    const std::string path = path_of(site_.url);
    const std::size_t first_end = std::min(path.find('/', 1), path.size());
    const bool starts_with_folder = first_end < path.size() || !contains(path, ".");
    const std::string first = starts_with_folder ? path.substr(0, first_end) : "";
    for (const SiteSearch& search : site_.searches) {
      const std::string other = path_of(search.url);
      const std::string folder =
          site_.query.empty() && !contains(path.substr(path.rfind('/')), ".") ? path + '/' : path;
      const std::string shared(folder.begin(), std::ranges::mismatch(folder, other).in1);
      add_root(shared.substr(0, shared.rfind('/')));
    }
    if (split_any(path, "/").size() == 1 && !site_.is_product) add_root(first);
    add_root("");
    add_root(first);
  }

  std::string stated_folder(std::string_view key) const {
    const std::size_t at = html_.find(key);
    if (at == std::string::npos) return site_.roots.front();
    const auto words = split_any(html_.substr(at + key.size(), kUrlBytesMax), "\"'= ");
    std::string reference = words.empty() ? "" : std::string(words.front());
    for (const auto& [escape, character] :
         {std::pair("\\u003A", ":"), {"\\u002F", "/"}, {"\\u002D", "-"}, {"\\/", "/"}})
      reference = replace_all(reference, escape, character);
    const std::string url = own_url(reference);
    return url.ends_with('/') ? folder_url(site_.url, path_of(url)) : site_.roots.front();
  }

  void find_platforms() {
    const std::string lower = to_lower(html_);
    const auto shows = [&](std::initializer_list<std::string_view> marks) {
      return std::ranges::any_of(marks, [&](std::string_view mark) { return contains(lower, mark); });
    };
    const auto add = [&](const char* preset, const std::string& url, const char* path = "") {
      if (Platform platform{preset, url, path}; !has(site_.platforms, platform))
        site_.platforms.push_back(std::move(platform));
    };
    if (contains(wordpress_api_, "rest_route=")) {
      add("woocommerce", folder_url(site_.url, replace_all(path_of(wordpress_api_), "index.php", "")),
          "/?rest_route=/wc/store/v1/products&search={query}&per_page={page_size}&page={page}");
    } else if (const std::string api = path_of(wordpress_api_); contains(api, "/wp-json")) {
      add("woocommerce", folder_url(site_.url, api.substr(0, api.find("/wp-json"))));
    } else if (wordpress_folder_ || shows({"woocommerce"})) {
      add("woocommerce", wordpress_folder_ ? folder_url(site_.url, *wordpress_folder_) : site_.roots.front());
      add("woocommerce", site_.roots.front());
    }
    if (shows(
            {"cdn.shopify.com", "/cdn/shop/", "shopify.shop", "shopify.currency", "shopify.theme", "myshopify.com"})) {
      add("shopify", stated_folder("Shopify.routes.root"));
      add("shopify", folder_url(site_.url, ""));
      const std::size_t at = std::min(html_.find("Shopify.currency"), html_.size());
      const auto rates = values_after(html_.substr(at, 2 * kValueDistanceMax), "rate");
      site_.is_converted = !rates.empty() && Decimal::parse(rates.front()) != Decimal(1);
    }
    if (shows({"x-magento-init", "data-mage-init", "magento_", "/catalogsearch/", "mage/cookies"})) {
      add("magento", stated_folder("BASE_URL"));
      add("magento", folder_url(site_.url, ""));
    }
  }

  void read_products(Currency currency) {
    const config::Retailer reader{.source = config::HtmlSettings{}, .terms = {currency}};
    worker::PageContent content;
    try {
      content = worker::read_page(html_, {reader, site_.url, site_.query});
    } catch (const worker::SourceError&) {
      return;
    }
    bool are_its_own = site_.query.empty() && !content.records.empty();
    for (const worker::Record& record : content.records) {
      const std::string& link = record[Field::kUrl].text;
      site_.titles.push_back(record[Field::kTitle].text);
      const bool is_named_by_heading = worker::Words(page_.heading()).share_in(worker::Words(site_.titles.back())) == 1;
      are_its_own = are_its_own && (is_named_by_heading || (link.empty() && content.records.size() == 1) ||
                                    (path_of(link) == path_of(site_.url) && !contains(link, "?")));
    }
    // An amount on a front page is more likely a threshold or an advertisement than its one product's price.
    const bool is_front_page = http::path_and_query_of(site_.url) == "/";
    site_.is_product = are_its_own && content.format != "the visible results" &&
                       !(is_front_page && content.format == "the visible price");
    if (!site_.is_product && content.format == "the visible price") site_.titles.clear();
  }

  void read_links() {
    std::vector<std::pair<std::string, std::string>> links;
    for (const worker::Outline::Box& box : page_.boxes()) {
      if (box.node.name() != "a" || links.size() == kSiteLinksMax) continue;
      std::string url = own_url(box.node.attribute("href"));
      std::string text = page_.text_of(box);
      if (url.empty() || comparable(url) == comparable(site_.url) || names_a_file(url) ||
          has(site_.roots, folder_url(url, http::path_and_query_of(url))) ||
          has_word(SiteWord::kOtherForm, cat(http::path_and_query_of(url), ' ', text)))
        continue;
      links.emplace_back(std::move(url), std::move(text));
    }
    std::ranges::stable_partition(
        links, [](const auto& link) { return has_word(SiteWord::kCatalogue, http::path_and_query_of(link.first)); });
    for (auto& [url, text] : links) {
      if (!has(site_.links, url)) site_.links.push_back(std::move(url));
      site_.link_texts.push_back(std::move(text));
    }
  }

  const std::string_view html_;
  const worker::Outline& page_;
  SitePage site_;
  const std::string base_;
  std::string wordpress_api_;
  std::optional<std::string> wordpress_folder_;
};

}  // namespace

SitePage read_site_page(std::string_view html, const std::string& url, std::optional<Currency> currency) {
  const auto document = xml::parse_html(html.empty() ? "<p>" : html);
  if (!document) throw worker::SourceError("the page cannot be read: " + document.error().message);
  return SitePageReader(html, worker::Outline(document->root()), url).read(currency);
}

std::string search_word_in(std::string_view title) {
  std::string_view best;
  std::size_t start = 0;
  for (std::size_t at = 0; start < title.size();) {
    const std::size_t end = at;
    if (at < title.size() && is_word_character(next_character(title, at))) continue;
    const std::string_view word = title.substr(start, end - start);
    if (word.size() > std::max<std::size_t>(best.size(), 2) && !has_digit(word)) best = word;
    start = at;
  }
  return to_lower(best);
}

}  // namespace pb::adding
