#include "services/worker/sources/page_fetcher.h"

#include "common/domain/offer/vocabulary.h"
#include "common/infra/base/text.h"
#include "common/infra/http/url.h"
#include "services/worker/page/page_text.h"
#include "services/worker/sources/page_renderer.h"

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
      runtime_(runtime),
      parsing_(runtime),
      shop_(runtime.client(), retailer),
      await_turn_(std::move(await_turn)) {
  if (settings_.render) runtime_.browser().warm_up();
}

Task<PageContent> PageFetcher::read(ShopRequest& request, SourceRequest& call, bool must_be_product) {
  http::Fetched reply;
  if (call.sample_path.empty()) {
    reply = co_await fetch(request, call.budget);
  } else {
    reply = sample_reply(call);
  }
  const PageRequest page{retailer_, request.fetch.url, must_be_product ? "" : call.query.text(), must_be_product};
  const bool renders = settings_.render && call.sample_path.empty();
  PageContent content;
  const SourceRuntime::Work work = [&](const SourceRuntime::Cancelled& /*cancelled*/) {
    reply.body = decode_page(reply.body, reply.header("Content-Type"), retailer_.encoding);
    throw_unless_success(reply, reply.body);
    if (!renders) content = read_page(reply.body, page);
    // Its script would try to pass the test, and none is solved here.
    if (renders && is_challenge(reply.body))
      throw SourceError("the shop answered with a challenge page", Status::kBlocked);
  };
  co_await parsing_.run(reply.body.size(), call.budget, work);
  if (renders) {
    Task<PageContent> rendering = render(request, std::move(reply), page, call.budget);
    content = co_await rendering;
  }
  co_return content;
}

Task<PageContent> PageFetcher::render(const ShopRequest& request, http::Fetched document, const PageRequest& page,
                                      CallBudget budget) {
  if (!budget.deadline) budget.deadline = Clock::now() + retailer_.policy.timeout;
  std::erase_if(document.headers, [](const auto& header) { return to_lower(header.first) == "content-type"; });
  document.headers.emplace_back("Content-Type", "text/html; charset=utf-8");
  const RenderSteps steps{
      .fetch = [this](ShopRequest& wanted, CallBudget& allowed) { return fetch_for_script(wanted, allowed); },
      .read = [&](const Tab::Snapshot& snapshot) { return read_snapshot(snapshot, page, budget); }};
  Task<PageContent> rendering = render_page(request, std::move(document), budget, steps, runtime_);
  PageContent content = co_await rendering;
  co_return content;
}

Task<PageContent> PageFetcher::read_snapshot(const Tab::Snapshot& snapshot, PageRequest page,
                                             const CallBudget& budget) {
  // The fetched URL may have a password, which the pages that it links to need too.
  const bool has_moved = http::origin_of(snapshot.url) != http::origin_of(page.url) ||
                         http::path_and_query_of(snapshot.url) != http::path_and_query_of(page.url);
  if (has_moved && http::is_web_url(snapshot.url)) page.url = snapshot.url;
  PageContent content;
  const SourceRuntime::Work work = [&](const SourceRuntime::Cancelled& /*cancelled*/) {
    content = read_page(snapshot.html, page);
  };
  co_await parsing_.run(snapshot.html.size(), budget, work);
  co_return content;
}

// Chromium follows redirects itself, so each step comes through here.
Task<http::Fetched> PageFetcher::fetch_for_script(ShopRequest& request, CallBudget& budget) {
  // Rules are known for the origins whose pages were fetched. Other sites only host the page's parts.
  if (robots_.contains(http::origin_of(request.fetch.url))) co_await check_robots(request, budget);
  http::Fetched reply = co_await shop_.fetch_once(request, budget);
  co_return reply;
}

Task<bool> PageFetcher::check_robots(const ShopRequest& request, CallBudget& budget) {
  const Rules::Fetcher fetcher = [&] { return fetch_robots(request, budget); };
  if (robots_.size() >= kOriginsKeptMax) robots_.clear();
  const std::shared_ptr<Rules> rules =
      robots_.try_emplace(http::origin_of(request.fetch.url), std::make_shared<Rules>()).first->second;
  const std::shared_ptr<const Robots> robots = co_await rules->get(fetcher);
  if (!robots->allows(http::path_and_query_of(request.fetch.url)))
    throw PageForbidden("its robots.txt forbids this page", Status::kBlocked);
  co_return true;
}

Task<http::Fetched> PageFetcher::fetch(ShopRequest& request, CallBudget& budget) {
  std::string last_host;
  while (true) {
    shop_.check_host(request.fetch.url);
    if (await_turn_ && last_host != http::authority_of(request.fetch.url)) {
      last_host = http::authority_of(request.fetch.url);
      co_await await_turn_(request.fetch.url, budget);
    }
    if (settings_.obey_robots) co_await check_robots(request, budget);
    http::Fetched reply = co_await shop_.fetch_once(request, budget);
    if (!follow_redirect(request, reply)) co_return reply;
  }
}

Task<PageFetcher::Rules::Fresh> PageFetcher::fetch_robots(const ShopRequest& page, CallBudget& budget) {
  ShopRequest request{.fetch = {.url = http::resolve_url(page.fetch.url, "/robots.txt").value_or("")},
                      .reached_from = page.reached_from,
                      .is_optional = page.is_optional};
  const http::Fetched reply = co_await shop_.fetch(request, budget);
  Rules::Fresh fresh{std::make_shared<const Robots>(rules_in(reply)), 1h};
  co_return fresh;
}

Robots rules_in(const http::Fetched& reply) {
  throw_if_throttled(reply);
  if (reply.status >= 500)
    throw SourceError(cat("its robots.txt answers HTTP ", reply.status, ", which forbids every page"),
                      Status::kBlocked);
  const std::string_view client = http::user_agent().substr(0, http::user_agent().find('/'));
  return {is_success(reply) ? std::string_view(reply.body) : "", client};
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
