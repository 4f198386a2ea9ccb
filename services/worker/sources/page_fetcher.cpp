#include "services/worker/sources/page_fetcher.h"

#include "common/domain/offer/vocabulary.h"
#include "common/infra/base/text.h"
#include "common/infra/http/url.h"
#include "services/worker/page/page_text.h"

namespace pb::worker {
namespace {

constexpr std::size_t kOriginsKeptMax = 1000;

void throw_unless_success(const http::Fetched& reply, std::string_view html) {
  if (is_success(reply)) return;
  if (is_challenge(html)) throw SourceError("the shop answered with a challenge page", Status::kBlocked);
  throw_if_throttled(reply);
  if (reply.status == 404 || reply.status == 410) throw PageGone(cat("HTTP ", reply.status));
  throw SourceError(cat("HTTP ", reply.status), reply.status == 403 ? Status::kBlocked : Status::kError);
}

}  // namespace

PageFetcher::PageFetcher(const config::Retailer& retailer, SourceRuntime& runtime, AwaitTurn await_turn)
    : retailer_(retailer),
      settings_(std::get<config::HtmlSettings>(retailer.source)),
      parsing_(runtime),
      shop_(runtime.client(), retailer),
      await_turn_(std::move(await_turn)) {}

Task<PageContent> PageFetcher::read(ShopRequest& request, SourceRequest& call, bool must_be_product) {
  http::Fetched reply;
  if (call.sample_path.empty()) {
    reply = co_await fetch(request, call.budget);
  } else {
    reply = sample_reply(call);
  }
  PageContent content;
  const SourceRuntime::Work work = [&](const SourceRuntime::Cancelled& /*cancelled*/) {
    const std::string html = decode_page(reply.body, reply.header("Content-Type"), retailer_.encoding);
    throw_unless_success(reply, html);
    content =
        read_page(html, {retailer_, request.fetch.url, must_be_product ? "" : call.query.text(), must_be_product});
  };
  co_await parsing_.run(reply.body.size(), call.budget, work);
  co_return content;
}

Task<http::Fetched> PageFetcher::fetch(ShopRequest& request, CallBudget& budget) {
  const Rules::Fetcher fetcher = [&] { return fetch_robots(request, budget); };
  std::string last_host;
  while (true) {
    shop_.check_host(request.fetch.url);
    if (await_turn_ && last_host != http::authority_of(request.fetch.url)) {
      last_host = http::authority_of(request.fetch.url);
      co_await await_turn_(request.fetch.url, budget);
    }
    if (settings_.obey_robots) {
      if (robots_.size() >= kOriginsKeptMax) robots_.clear();
      const std::shared_ptr<Rules> rules =
          robots_.try_emplace(http::origin_of(request.fetch.url), std::make_shared<Rules>()).first->second;
      const std::shared_ptr<const Robots> robots = co_await rules->get(fetcher);
      if (!robots->allows(http::path_and_query_of(request.fetch.url)))
        throw SourceError("its robots.txt forbids this page", Status::kBlocked);
    }
    http::Fetched reply = co_await shop_.fetch_once(request, budget);
    if (!follow_redirect(request, reply)) co_return reply;
  }
}

Task<PageFetcher::Rules::Fresh> PageFetcher::fetch_robots(const ShopRequest& page, CallBudget& budget) {
  ShopRequest request{.fetch = {.url = http::resolve_url(page.fetch.url, "/robots.txt").value_or("")},
                      .reached_from = page.reached_from,
                      .is_optional = page.is_optional};
  const http::Fetched reply = co_await shop_.fetch(request, budget);
  throw_if_throttled(reply);
  if (reply.status >= 500)
    throw SourceError(cat("its robots.txt answers HTTP ", reply.status, ", which forbids every page"),
                      Status::kBlocked);
  const std::string_view client = http::user_agent().substr(0, http::user_agent().find('/'));
  Rules::Fresh fresh{std::make_shared<const Robots>(is_success(reply) ? std::string_view(reply.body) : "", client), 1h};
  co_return fresh;
}

void add_page(PageContent content, const std::string& where, OfferReader& offers) {
  if (!content.format.empty()) offers.notes().format = content.format;
  if (content.lacks_price) offers.notes().rejected.add(where, "no price that is clearly this product's");
  for (Record& record : content.records) {
    record.where = where;
    if (record[Field::kPrice].text.empty() &&
        read_availability(record[Field::kAvailability].text) == Availability::kOutOfStock) {
      offers.add_sold_out(std::move(record));
    } else {
      offers.add(record);
    }
  }
}

}  // namespace pb::worker
