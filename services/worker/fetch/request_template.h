#pragma once

#include <cstddef>

#include "common/config/retailer.h"
#include "common/domain/offer/query.h"
#include "common/infra/http/client.h"

namespace pb::worker {

// A retailer's request template, applied to one query. Both must outlive it.
class ShopQuery {
 public:
  ShopQuery(const config::RequestTemplate& request, const Query& query);

  // False if the template takes only what the query lacks, such as a barcode.
  bool can_be_asked() const;
  // Whether the shop's own barcode search produced a reply of so many offers.
  bool is_barcode_search(std::size_t offer_count) const;
  // Whether the template can ask for a second page.
  bool counts_pages() const { return uses("{page}") || uses("{offset}"); }
  // Each value is escaped for the place where it lands. `page` counts from 0.
  http::Fetch fetch(std::size_t page = 0, std::size_t page_size = 0, std::size_t offset = 0) const;
  // All that the request for the first page says, to tell whether two queries would ask the same.
  std::string text() const;

 private:
  bool uses(std::string_view placeholder) const;

  const config::RequestTemplate& request_;
  const Query& query_;
  const std::string& url_;
};

}  // namespace pb::worker
