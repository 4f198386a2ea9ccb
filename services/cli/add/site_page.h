#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "common/domain/money/money.h"
#include "services/cli/add/searches.h"

namespace pb::adding {

// What a site lets on about its currency, apart from its prices.
struct CurrencyClues {
  // By its markup or scripts.
  std::optional<Currency> stated;
  // By its domain or language.
  std::optional<Currency> likely;
};

// One currency for each sign that has no usual meaning: kr, ¥, Rs, dinar and rial. A page's prices with such a sign are
// found only where one of its currencies is expected.
inline constexpr std::array kCurrenciesOfSharedSigns = {Currency("SEK"), Currency("JPY"), Currency("INR"),
                                                        Currency("KWD"), Currency("SAR")};

// Shop software that has a preset.
struct Platform {
  std::string preset;
  // The shop's address, without a final slash.
  std::string url;
  // In place of the preset's; usually empty.
  std::string path;

  bool operator==(const Platform&) const = default;
};

// What one page tells about its site.
struct SitePage {
  std::string url;
  std::string site_name;
  CurrencyClues currency;
  // It shows prices that Shopify has converted for this visitor.
  bool is_converted = false;
  std::vector<Platform> platforms;
  // Where the shop may start, the likeliest first, without a final slash.
  std::vector<std::string> roots;
  std::string open_search_url;
  std::vector<SiteSearch> searches;
  // What it is the results of, if anything.
  std::string query;
  // Of the products that it shows.
  std::vector<std::string> titles;
  // It is about one product.
  bool is_product = false;
  // Its own site's pages that are likely to show products, and the texts of those links.
  std::vector<std::string> links;
  std::vector<std::string> link_texts;
  // Even one without a form or a name, which only a script can use.
  bool has_search_box = false;
  bool has_scripts = false;
  // It shows next to nothing until they have run.
  bool is_shell = false;
};

// `currency` is the one that the user has named.
SitePage read_site_page(std::string_view html, const std::string& url, std::optional<Currency> currency = {});

// A word of the title to search for; empty if it has none.
std::string search_word_in(std::string_view title);

}  // namespace pb::adding
