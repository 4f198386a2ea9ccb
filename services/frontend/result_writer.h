#pragma once

#include "services/lib/search/search_result.h"

namespace pb::frontend {

// The part of each of a result's lists that is written.
struct Page {
  std::size_t offset = 0;
  std::size_t limit = 20;

  template <typename T>
  std::span<const T> of(const std::vector<T>& all) const {
    const std::size_t start = std::min(offset, all.size());
    return std::span(all).subspan(start, std::min(limit, all.size() - start));
  }
};

std::string result_json(const search::SearchResult& result, const Page& page);

// A row for each offer, each offer set aside, and each retailer that did not answer in full.
std::string result_csv(const search::SearchResult& result, const Page& page);

std::string retailers_json(const search::RetailerDirectory& directory);

}  // namespace pb::frontend
