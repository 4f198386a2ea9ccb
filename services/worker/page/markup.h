#pragma once

#include <string>
#include <vector>

#include "common/domain/money/price_text.h"
#include "common/infra/json/json.h"
#include "services/worker/page/outline.h"
#include "services/worker/reading/record.h"

namespace pb::worker {

// A product that a page's markup describes.
struct MarkedProduct {
  std::string name;
  std::string url;
  // One for each offer or variant. A product without any has one record with no price.
  std::vector<Record> records;
  std::string_view format;
  // It is one of a list, or its name links to another page.
  bool is_listed = false;
  bool is_aside = false;
  bool holds_heading = false;
  // Its prices are outside their dates, and it has no others.
  bool has_lapsed = false;
  // Amounts that do not buy it, such as a rent or an instalment.
  std::vector<Decimal> other_amounts;

  bool has_price() const;
};

// Each JSON-LD script, mended where shops are known to break it.
std::vector<json::Document> read_json_ld(const Outline& page);

// Microdata and RDFa, rewritten as JSON-LD. What the page shows of each item is in "@aside", "@heading" and "@linked".
std::vector<json::Document> read_microdata(const Outline& page, const PriceContext& context);

// Appends the products in schema.org's vocabulary.
void find_products(const std::vector<json::Document>& documents, std::string_view format,
                   std::vector<MarkedProduct>& products);

// Prices that scripts hold for a product with the name of the page's heading, the likeliest first.
std::vector<Record> find_in_embedded_state(const Outline& page);

}  // namespace pb::worker
