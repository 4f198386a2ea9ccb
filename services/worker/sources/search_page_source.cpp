#include "services/worker/fetch/request_template.h"
#include "services/worker/sources/kinds.h"
#include "services/worker/sources/page_fetcher.h"

namespace pb::worker {
namespace {

// What a reply needs to reach its search, and to be matched there.
constexpr Duration kTimeToDeliver = 250ms;

// Reads a shop's pages of results, and the product pages behind the results that show no price.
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
    const TimePoint start = Clock::now();
    PageContent list = co_await pages_.read(request, call, false);
    Position position{.request = request, .next = list.page_after(1), .time_taken = Clock::now() - start};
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

    OfferReader offers(retailer_, request.fetch.url, call.sink);
    const bool shows_prices = !list.records.empty();
    SourceReport reading = collect(std::move(list), visits.all, offers);
    if (shows_prices && call.sample_path.empty()) co_await read_further_pages(position, search, call, offers, reading);
    reading.truncated = reading.truncated || !position.next.empty();
    reading.notes = offers.finish();
    const auto failed = std::ranges::find_if(visits.all, [](const Visit& link) { return link.error.has_value(); });
    if (failed != visits.all.end() && reading.notes.offer_count == 0) throw SourceError(failed->error.value());
    reading.found_by_gtin = question.is_barcode_search(reading.notes.offer_count);
    co_return reading;
  }

  std::string request_for(const Query& query) const override { return ShopQuery(settings_.request, query).text(); }

 private:
  // How far a list of results has been read.
  struct Position {
    // Of the last page read.
    ShopRequest request;
    // Empty at the list's end.
    std::string next;
    // By the first page.
    Duration time_taken;
  };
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

  static SourceReport collect(PageContent list, std::vector<Visit>& visits, OfferReader& offers) {
    SourceReport reading{.truncated = list.links.size() > visits.size()};
    if (reading.truncated) reading.remark = cat(list.links.size() - visits.size(), " result links were not followed");
    add_page(std::move(list), "the page", offers);
    for (Visit& link : visits) {
      if (link.error) reading.cut_short(*link.error);
      add_page(std::move(link.content), link.request.fetch.url, offers);
    }
    // A product whose page no longer exists is not missing from the answer.
    reading.partial = std::ranges::any_of(visits, [](const Visit& link) { return link.error && !link.is_gone; });
    return reading;
  }

  // Further pages must never cost the search the first one, so they end before it stops waiting.
  Task<bool> read_further_pages(Position& position, const http::Fetch& search, const SourceRequest& call,
                                OfferReader& offers, SourceReport& reading) {
    SourceRequest further{.query = call.query, .budget = call.budget};
    const TimePoint end =
        std::min(call.budget.wanted_by, call.budget.deadline.value_or(TimePoint::max())) - kTimeToDeliver;
    further.budget.deadline = end;
    const std::string first_url = position.request.fetch.url;
    std::vector<std::string> seen = {search.url, first_url};
    for (std::size_t number = 2; !position.next.empty(); ++number) {
      if (has(seen, position.next)) position.next.clear();
      if (position.next.empty() || number > settings_.max_pages || reading.retry_after ||
          offers.notes().offer_count >= kOffersPerReplyMax ||
          !trust_in(position.next, first_url, false).gets_credentials)
        break;
      seen.push_back(position.next);
      position.request = {.fetch = {.url = position.next,
                                    .headers = headers_without_body(search),
                                    .cookies = position.request.fetch.cookies},
                          .reached_from = search.url,
                          .is_optional = true};
      PageContent page;
      try {
        if (Clock::now() + position.time_taken > end) throw SourceError("no time", Status::kTimeout);
        page = co_await pages_.read(position.request, further, false);
      } catch (const PageGone&) {
        position.next.clear();
        break;
      } catch (const SourceError& error) {
        note_unread_page(number, error, reading);
        break;
      }
      position.next = page.page_after(number);
      const std::size_t known = offers.notes().offer_count;
      add_page(std::move(page), cat("page ", number), offers);
      // Past its last page, a shop may show that page or the first again.
      if (offers.notes().offer_count == known && known > 0) position.next.clear();
    }
    co_return true;
  }

  // The second page of a form's results is asked for without a body.
  static http::Pairs headers_without_body(const http::Fetch& search) {
    http::Pairs headers = search.headers;
    std::erase_if(headers, [](const auto& header) { return to_lower(header.first) == "content-type"; });
    return headers;
  }

  static void note_unread_page(std::size_t number, const SourceError& error, SourceReport& reading) {
    const std::string why = error.status == Status::kTimeout ? "there was no time for it" : error.what();
    const SourceError unread(cat("page ", number, " was not read: ", why), error.status, error.retry_after);
    // Like `max_pages`, robots.txt is a standing limit, and no failure.
    if (dynamic_cast<const PageForbidden*>(&error) == nullptr) return reading.cut_short(unread);
    if (reading.remark.empty()) reading.remark = unread.what();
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
