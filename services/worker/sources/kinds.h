#pragma once

#include "services/worker/sources/source.h"

namespace pb::worker {

std::unique_ptr<Source> make_feed_source(const config::Retailer& retailer, SourceRuntime& runtime);
std::unique_ptr<Source> make_json_source(const config::Retailer& retailer, SourceRuntime& runtime);
std::unique_ptr<Source> make_search_page_source(const config::Retailer& retailer, SourceRuntime& runtime);
std::unique_ptr<Source> make_product_pages_source(const config::Retailer& retailer, SourceRuntime& runtime);
std::unique_ptr<Source> make_sql_source(const config::Retailer& retailer, SourceRuntime& runtime);

// For a query that the retailer's template has no place for.
inline constexpr std::string_view kCannotBeAsked = "not asked: it searches only by barcode or part number";

}  // namespace pb::worker
