#pragma once

#include <string>
#include <vector>

#include "common/config/retailer.h"
#include "services/worker/reading/record.h"

namespace pb::worker {

// A link from a list of results to another of its pages.
struct PageLink {
  // 0 if the link only says that it is the next one.
  std::size_t number = 0;
  std::string url;
};

// What one page offers.
struct PageContent {
  // On a product's page, only that product's. One without a price is sold out.
  std::vector<Record> records;
  // Results that the page lists without a price, as absolute URLs.
  std::vector<std::string> links;
  // Where the prices were found: "JSON-LD".
  std::string format;
  // The page is about one product, yet gives no price for it.
  bool lacks_price = false;
  std::vector<PageLink> page_links;

  // The address of the next page, if this is page `number` of a list; empty if it is the last.
  std::string page_after(std::size_t number) const;
};

struct PageRequest {
  const config::Retailer& retailer;
  std::string url;
  // What was searched for, if the page may be a list of results.
  std::string query;
  bool must_be_product = false;
};

// `html` is UTF-8. Throws SourceError, as `blocked` for a challenge page.
PageContent read_page(std::string_view html, const PageRequest& request);

// Whether the page asks its visitor to prove that they are human.
bool is_challenge(std::string_view html);

}  // namespace pb::worker
