#include "common/infra/base/text.h"
#include "common/infra/http/url.h"
#include "services/worker/fetch/oauth.h"
#include "services/worker/fetch/request_template.h"
#include "services/worker/sources/json_pages.h"
#include "services/worker/sources/kinds.h"
#include "services/worker/sources/parse_queue.h"

namespace pb::worker {
namespace {

// A larger reply would hold up the loop, and is read on the pool.
constexpr std::size_t kInlineBytesMax = 64 * kKiB;

// Asks a JSON API, a page at a time.
class JsonSource final : public Source {
 public:
  JsonSource(const config::Retailer& retailer, SourceRuntime& runtime)
      : retailer_(retailer),
        settings_(std::get<config::JsonSettings>(retailer.source)),
        parsing_(runtime),
        shop_(runtime.client(), retailer),
        tree_(retailer) {
    if (settings_.oauth) oauth_.emplace(shop_, *settings_.oauth);
  }

  Task<SourceReport> read(SourceRequest& call) override {
    const ShopQuery question(settings_.request, call.query);
    if (call.sample_path.empty() && !question.can_be_asked())
      co_return SourceReport{.remark = std::string(kCannotBeAsked)};
    SourceReport reading = co_await read_pages(question, call);
    reading.found_by_gtin = question.is_barcode_search(reading.notes.offer_count);
    co_return reading;
  }

  std::string request_for(const Query& query) const override { return ShopQuery(settings_.request, query).text(); }

 private:
  Task<SourceReport> read_pages(const ShopQuery& question, SourceRequest& call) {
    const config::Paging& paging = settings_.paging;
    ShopRequest request{.fetch = question.fetch(0, paging.page_size)};
    // Without its query, which may hold a key.
    JsonPages pages(retailer_, request.fetch.url.substr(0, request.fetch.url.find('?')), call.sink);
    SourceReport reading;
    std::size_t item_count = 0;
    for (std::size_t number = 1;; ++number) {
      JsonPages::Page page;
      try {
        page = co_await read_page(request, pages, call);
      } catch (const SourceError& error) {
        // Half a catalogue must not replace a whole one.
        if (number == 1 || settings_.catalogue) throw;
        reading.cut_short(error);
        break;
      }
      item_count += page.item_count;
      reading.truncated = has_more(page, item_count, question);
      if (!page.complaint.empty() && settings_.catalogue && number > 1) throw SourceError(page.complaint);
      if (!page.complaint.empty()) reading.cut_short(SourceError(page.complaint));
      if (!reading.truncated || !page.complaint.empty() || number == paging.max_pages || !call.sample_path.empty())
        break;
      auto next = next_request(question, page, request.fetch.url, number, item_count);
      if (!next) break;
      request = std::move(*next);
    }
    reading.notes = pages.finish();
    co_return reading;
  }

  bool has_more(const JsonPages::Page& page, std::size_t item_count, const ShopQuery& question) const {
    const config::Paging& paging = settings_.paging;
    if (!page.has_news) return false;
    if (!paging.next.empty()) return !page.next_url.empty();
    if (page.total) return *page.total > static_cast<std::int64_t>(item_count);
    return paging.page_size > 0 ? page.item_count >= paging.page_size : paging.max_pages > 1 && question.counts_pages();
  }

  std::optional<ShopRequest> next_request(const ShopQuery& question, const JsonPages::Page& last,
                                          const std::string& last_url, std::size_t pages_read,
                                          std::size_t item_count) const {
    ShopRequest request{.fetch = question.fetch(pages_read, settings_.paging.page_size, item_count),
                        .is_optional = true};
    if (last.next_url.empty()) return question.counts_pages() ? std::optional(request) : std::nullopt;
    const auto url = http::resolve_url(last_url, last.next_url);
    if (!url) return std::nullopt;
    request.reached_from = std::exchange(request.fetch.url, *url);
    return request;
  }

  Task<JsonPages::Page> read_page(ShopRequest& request, JsonPages& pages, SourceRequest& call) {
    http::Fetched reply;
    if (!call.sample_path.empty()) {
      reply = sample_reply(call);
    } else if (oauth_) {
      reply = co_await oauth_->fetch(request, call.budget, call.tokens);
    } else {
      reply = co_await shop_.fetch(request, call.budget);
    }
    if (reply.body.size() <= kInlineBytesMax && !call.wants_mapping) co_return pages.add(reply, tree_);
    JsonPages::Page page;
    const SourceRuntime::Work work = [&](const SourceRuntime::Cancelled& /*cancelled*/) {
      TreeReader tree(retailer_);
      page = pages.add(reply, tree);
      if (page.item_count == 0) return;
      pages.notes().mapping = tree.description();
      pages.notes().unread = tree.unread();
    };
    co_await parsing_.run(reply.body.size(), call.budget, work);
    co_return page;
  }

  const config::Retailer& retailer_;
  const config::JsonSettings& settings_;
  ParseQueue parsing_;
  ShopClient shop_;
  std::optional<OAuthClient> oauth_;
  // For the loop's use. It remembers the shapes of earlier replies.
  TreeReader tree_;
};

}  // namespace

std::unique_ptr<Source> make_json_source(const config::Retailer& retailer, SourceRuntime& runtime) {
  return std::make_unique<JsonSource>(retailer, runtime);
}

}  // namespace pb::worker
