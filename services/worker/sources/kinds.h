#pragma once

#include "services/worker/sources/source.h"

namespace pb::worker {

std::unique_ptr<Source> make_feed_source(const config::Retailer& retailer, SourceRuntime& runtime);
std::unique_ptr<Source> make_json_source(const config::Retailer& retailer, SourceRuntime& runtime);
std::unique_ptr<Source> make_search_page_source(const config::Retailer& retailer, SourceRuntime& runtime);
std::unique_ptr<Source> make_product_pages_source(const config::Retailer& retailer, SourceRuntime& runtime);
std::unique_ptr<Source> make_link_source(const config::Retailer& retailer, SourceRuntime& runtime);
std::unique_ptr<Source> make_sql_source(const config::Retailer& retailer, SourceRuntime& runtime);

// These wrap a source of any kind.
std::unique_ptr<Source> with_query_forms(const config::QueryStyle& style, std::unique_ptr<Source> source);
std::unique_ptr<Source> with_overrides(const config::Retailer& retailer, SourceRuntime& runtime,
                                       std::unique_ptr<Source> source);
std::unique_ptr<Source> with_own_links(const config::Retailer& retailer, std::unique_ptr<Source> source);
std::unique_ptr<Source> without_secrets(const config::Retailer& retailer, std::unique_ptr<Source> source);

// For a query that the retailer's template has no place for.
inline constexpr std::string_view kCannotBeAsked = "not asked: it searches only by barcode or part number";

}  // namespace pb::worker
