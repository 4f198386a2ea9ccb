#pragma once

#include <optional>
#include <string>
#include <unordered_set>

#include "common/infra/http/client.h"
#include "common/infra/json/json.h"
#include "services/worker/reading/offer_reader.h"
#include "services/worker/reading/tree_reader.h"

namespace pb::worker {

// Reads the replies to one call of a JSON API, a page at a time.
class JsonPages {
 public:
  struct Page {
    std::size_t item_count = 0;
    // False if the shop ignores the page number, and sent what it had sent before.
    bool has_news = false;
    std::string next_url;
    std::optional<std::int64_t> total;
    // An error that came along with the items.
    std::string complaint;
  };

  JsonPages(const config::Retailer& retailer, std::string base_url, OfferSink sink);

  // Throws SourceError for a reply that is an error, or has no list.
  Page add(const http::Fetched& reply, TreeReader& tree);
  Notes& notes() { return offers_.notes(); }
  Notes finish() { return offers_.finish(); }

 private:
  std::string complaint_in(json::Value reply) const;
  json::Value find_items(json::Value reply) const;
  void add_list(json::Value list, json::Value reply, TreeReader& tree, Page& page);
  void add_offer(json::Value item, json::Value variant, json::Value reply, TreeReader& tree, Page& page);

  const config::Retailer& retailer_;
  const config::JsonSettings& settings_;
  OfferReader offers_;
  Record record_;
  std::size_t item_count_ = 0;
  // Pages overlap when the shop's range changes between them.
  std::unordered_set<std::uint64_t> seen_;
};

}  // namespace pb::worker
