#include "services/worker/sources/source.h"

#include "common/infra/runtime/files.h"
#include "services/worker/sources/kinds.h"

namespace pb::worker {
namespace {

std::unique_ptr<Source> make_source_of_kind(const config::Retailer& retailer, SourceRuntime& runtime) {
  if (std::holds_alternative<config::FeedSettings>(retailer.source)) return make_feed_source(retailer, runtime);
  if (std::holds_alternative<config::JsonSettings>(retailer.source)) return make_json_source(retailer, runtime);
  if (std::holds_alternative<config::SqlSettings>(retailer.source)) return make_sql_source(retailer, runtime);
  if (retailer.link_rules() != nullptr) return make_link_source(retailer, runtime);
  return retailer.is_catalogue() ? make_product_pages_source(retailer, runtime)
                                 : make_search_page_source(retailer, runtime);
}

}  // namespace

std::unique_ptr<Source> make_source(const config::Retailer& retailer, SourceRuntime& runtime) {
  static const config::QueryStyle usual_style;
  std::unique_ptr<Source> source = make_source_of_kind(retailer, runtime);
  if (!retailer.is_catalogue() && retailer.link_rules() == nullptr)
    source =
        with_query_forms(retailer.request() == nullptr ? usual_style : retailer.request()->style, std::move(source));
  if (!retailer.overrides.empty()) source = with_overrides(retailer, runtime, std::move(source));
  // An affiliate tag is meant to be seen, even if it comes from a variable, so it is added after secrets are removed.
  return with_own_links(retailer, without_secrets(retailer, std::move(source)));
}

http::Fetched sample_reply(const SourceRequest& call) {
  return {.outcome = http::Fetched::Outcome::kAnswered,
          .status = 200,
          .body = or_throw(read_file(call.sample_path, kReplyBytesMax))};
}

}  // namespace pb::worker
