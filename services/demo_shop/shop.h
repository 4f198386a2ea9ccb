#pragma once

#include <string>
#include <vector>

#include "common/infra/base/time.h"

namespace pb::demo {

struct Product {
  std::string id;
  std::string title;
  std::string brand;
  std::string gtin;
  std::string price;
  bool in_stock = true;
  // Its price changes every half minute, so that a watch has something to show.
  bool moves = false;

  // The same for every reader at one time.
  std::string price_at(UtcTime time) const;
};

// An invented shop, and what it shows to programs and to people.
struct Shop {
  // In its URLs.
  std::string name;
  std::string display_name;
  std::string currency;
  // Before each search is answered.
  Millis delay{0};
  std::vector<Product> products;
  // What its links have before their path.
  std::string link_base;

  // Throws if the file is not a shop.
  static Shop load(const std::string& path);

  std::string search_json(std::string_view query) const;
  std::string search_page(std::string_view query) const;
  std::string product_page(const Product& product) const;
};

}  // namespace pb::demo
