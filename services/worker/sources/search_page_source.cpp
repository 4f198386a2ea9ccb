#include "services/worker/fetch/request_template.h"
#include "services/worker/sources/kinds.h"
#include "services/worker/sources/page_fetcher.h"

namespace pb::worker {
namespace {

// Reads a shop's search page, and the product pages behind the results that show no price.
class SearchPageSource final : public Source {
 public:
  SearchPageSource(const config::Retailer& retailer, SourceRuntime& runtime)
      : retailer_(retailer), settings_(std::get<config::HtmlSettings>(retailer.source)), pages_(retailer, runtime) {}

  Task<SourceReport> read(SourceRequest& call) override {
    const ShopQuery question(settings_.request, call.query);
    if (call.sample_path.empty() && !question.can_be_asked())
      co_return SourceReport{.remark = std::string(kCannotBeAsked)};
    const http::Fetch search = question.fetch();
    ShopRequest request{.fetch = search};
    PageContent list = co_await pages_.read(request, call, false);
    // A search with one hit often redirects to it.
    if (request.redirects > 0 && list.records.size() == 1 && list.records[0][Field::kUrl].text.empty()) {
      list.records[0][Field::kUrl].text = request.fetch.url;
    }

    Visits visits;
    visits.all.resize(call.sample_path.empty() ? std::min(list.links.size(), settings_.max_links) : 0);
    visits.open = visits.all.size();
    for (std::size_t i = 0; i < visits.all.size(); ++i) {
      visits.all[i].request = {
          .fetch = {.url = list.links[i], .headers = search.headers, .cookies = request.fetch.cookies},
          .reached_from = search.url,
          .is_optional = true};
      visit(visits.all[i], visits, call);
    }
    if (!visits.all.empty()) co_await visits.ended.result();

    SourceReport reading = collect(std::move(list), visits.all, request.fetch.url, call);
    reading.found_by_gtin = question.is_barcode_search(reading.notes.offer_count);
    co_return reading;
  }

  std::string request_for(const Query& query) const override { return ShopQuery(settings_.request, query).text(); }

 private:
  struct Visit {
    ShopRequest request;
    PageContent content;
    std::optional<SourceError> error;
    bool is_gone = false;
  };
  struct Visits {
    std::vector<Visit> all;
    std::size_t open = 0;
    Pending<bool> ended;
  };

  Detached visit(Visit& link, Visits& visits, SourceRequest& call) {
    try {
      link.content = co_await pages_.read(link.request, call, true);
    } catch (const PageGone& error) {
      link.error = error;
      link.is_gone = true;
    } catch (const SourceError& error) {
      link.error = error;
    } catch (const std::exception& error) {
      link.error = SourceError(error.what());
    }
    if (--visits.open == 0) visits.ended.callback()(true);
  }

  SourceReport collect(PageContent list, std::vector<Visit>& visits, const std::string& url,
                       const SourceRequest& call) const {
    SourceReport reading{.truncated = list.links.size() > visits.size()};
    if (reading.truncated) reading.remark = cat(list.links.size() - visits.size(), " result links were not followed");
    reading.truncated = reading.truncated || list.has_more;
    OfferReader offers(retailer_, url, call.sink);
    add_page(std::move(list), "the page", offers);
    const SourceError* first_error = nullptr;
    for (Visit& link : visits) {
      if (link.error) {
        reading.cut_short(*link.error);
        if (first_error == nullptr) first_error = &*link.error;
      }
      add_page(std::move(link.content), link.request.fetch.url, offers);
    }
    // A product whose page no longer exists is not missing from the answer.
    reading.partial = std::ranges::any_of(visits, [](const Visit& link) { return link.error && !link.is_gone; });
    reading.notes = offers.finish();
    if (first_error != nullptr && reading.notes.offer_count == 0) throw SourceError(*first_error);
    return reading;
  }

  const config::Retailer& retailer_;
  const config::HtmlSettings& settings_;
  PageFetcher pages_;
};

}  // namespace

std::unique_ptr<Source> make_search_page_source(const config::Retailer& retailer, SourceRuntime& runtime) {
  return std::make_unique<SearchPageSource>(retailer, runtime);
}

}  // namespace pb::worker
