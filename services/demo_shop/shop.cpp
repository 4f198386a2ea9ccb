#include "services/demo_shop/shop.h"

#include <filesystem>
#include <stdexcept>

#include "common/domain/money/decimal.h"
#include "common/infra/base/hash.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"
#include "common/infra/http/url.h"
#include "common/infra/json/json.h"
#include "common/infra/json/writer.h"
#include "common/infra/runtime/files.h"

namespace pb::demo {
namespace {

constexpr std::size_t kResultsMax = 60;
constexpr std::string_view kHead =
    R"(<meta name="viewport" content="width=device-width, initial-scale=1"><style>)"
    "body { max-width: 40rem; margin: 2rem auto; padding: 0 1rem; font: 1.1rem/1.5 system-ui, sans-serif }"
    "header { color: #59655f } a { color: inherit; text-decoration: none }</style>\n";

std::vector<const Product*> find(const Shop& shop, std::string_view query) {
  std::vector<std::string> words;
  for (const std::string_view word : split_any(query, " ")) words.push_back(name_key(word));
  std::vector<const Product*> found;
  for (const Product& product : shop.products) {
    const std::string text = name_key(product.title) + product.gtin;
    if (std::ranges::all_of(words, [&](const std::string& word) { return contains(text, word); }))
      found.push_back(&product);
    if (found.size() == kResultsMax) break;
  }
  return found;
}

std::string link_to(const Shop& shop, const Product& product) {
  return cat(shop.link_base, '/', shop.name, "/product?id=", http::percent_encode(product.id));
}

std::string escaped(std::string_view text) {
  return replace_all(replace_all(replace_all(text, "&", "&amp;"), "<", "&lt;"), "\"", "&quot;");
}

std::string card(const Shop& shop, const Product& product, std::string_view heading) {
  return cat(R"(<article itemscope itemtype="https://schema.org/Product"><)", heading, R"(><a itemprop="url" href=")",
             escaped(link_to(shop, product)), R"("><span itemprop="name">)", escaped(product.title), "</span></a></",
             heading, R"(><meta itemprop="sku" content=")", escaped(product.id), R"("><meta itemprop="gtin" content=")",
             escaped(product.gtin),
             R"("><p itemprop="offers" itemscope itemtype="https://schema.org/Offer"><span itemprop="price">)",
             escaped(product.price_at(utc_now())), R"(</span> <span itemprop="priceCurrency">)", escaped(shop.currency),
             R"(</span><link itemprop="availability" href="https://schema.org/)",
             product.in_stock ? "InStock\"> In stock" : "OutOfStock\"> Sold out", "</p></article>\n");
}

std::string page(const Shop& shop, std::string_view title, std::string_view content) {
  return cat(R"(<!doctype html><html lang="en"><meta charset="utf-8"><title>)", escaped(title), "</title>\n", kHead,
             "<header>", escaped(shop.display_name),
             " is an invented shop. Nothing here is for sale.</header>\n<main>\n", content, "</main></html>\n");
}

}  // namespace

std::string Product::price_at(UtcTime time) const {
  constexpr Seconds kStep{30};
  constexpr std::int64_t kLeastPercent = 85;
  constexpr std::uint64_t kPercentSteps = 21;
  const auto listed = Decimal::parse(price);
  if (!moves || !listed) return price;
  const std::uint64_t draw = stable_hash(cat(time.time_since_epoch() / kStep, ' ', id)) % kPercentSteps;
  return (*listed * Decimal(kLeastPercent + static_cast<std::int64_t>(draw))).shifted(2).rounded(2).to_string(2);
}

Shop Shop::load(const std::string& path) {
  const auto text = read_file(path, kReplyBytesMax);
  if (!text) throw std::runtime_error(text.error().message);
  const auto document = json::parse(*text);
  if (!document) throw std::runtime_error(cat(path, ": ", document.error().message));
  const json::Value root = document->root();
  Shop shop{.name = std::filesystem::path(path).stem(),
            .display_name = std::string(root["name"].text()),
            .currency = std::string(root["currency"].text()),
            .delay = Millis(root["delay_ms"].integer().value_or(0))};
  for (const json::Value item : root["products"]) {
    const auto field = [&](std::string_view key) { return std::string(item[key].text()); };
    shop.products.push_back({field("id"), field("title"), field("brand"), field("gtin"), field("price"),
                             item["in_stock"].is_true(), item["moves"].is_true()});
  }
  return shop;
}

std::string Shop::search_json(std::string_view query) const {
  json::Writer out;
  out.begin_object().key("items").begin_array();
  for (const Product* product : find(*this, query)) {
    out.begin_object().key("id").text(product->id).key("title").text(product->title).key("brand").text(product->brand);
    out.text_if_any("gtin", product->gtin)
        .key("price")
        .text(product->price_at(utc_now()))
        .key("currency")
        .text(currency);
    out.key("in_stock").boolean(product->in_stock).key("url").text(link_to(*this, *product)).end_object();
  }
  return out.end_array().end_object().take();
}

std::string Shop::search_page(std::string_view query) const {
  std::string cards;
  for (const Product* product : find(*this, query)) cards += card(*this, *product, "h2");
  return page(*this, "Search results", cat("<h1>Search results</h1>\n", cards.empty() ? "<p>No results.</p>" : cards));
}

std::string Shop::product_page(const Product& product) const {
  return page(*this, product.title, card(*this, product, "h1"));
}

}  // namespace pb::demo
