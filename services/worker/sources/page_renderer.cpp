#include "services/worker/sources/page_renderer.h"

#include <memory>

#include "common/infra/base/text.h"
#include "common/infra/http/url.h"
#include "common/infra/runtime/sleep.h"

namespace pb::worker {
namespace {

constexpr Duration kPageCheckInterval = 50ms;
// A page with offers is done when it has made no call for so long.
constexpr Duration kShortRest = 200ms;
// Without any, a timer of its scripts may still add them. With a call open, that may be one which never ends.
constexpr Duration kLongRest = 1500ms;

std::string without_credentials(std::string url) {
  if (const std::string_view pair = http::credentials_in(url); !pair.empty())
    url.erase(static_cast<std::size_t>(pair.data() - url.data()), pair.size() + 1);
  return url;
}

// Makes the calls of one page. Each open call holds a share of it, as it may outlast the job.
class PageTraffic : public std::enable_shared_from_this<PageTraffic> {
 public:
  PageTraffic(ShopRequest page, http::Fetched document, CallBudget budget, decltype(RenderSteps::fetch) fetch)
      : page_(std::move(page)), document_(std::move(document)), budget_(std::move(budget)), fetch_(std::move(fetch)) {}

  Detached serve(PageCall call, std::function<void(std::optional<http::Fetched>)> answer) {
    const auto self = shared_from_this();
    last_change = Clock::now();
    std::optional<http::Fetched> reply;
    if (call.is_navigation && document_) {
      reply = std::exchange(document_, std::nullopt);
    } else if (++calls_ <= kPageCallsMax) {
      ++open_calls;
      reply = co_await fetch(std::move(call));
      --open_calls;
      last_change = Clock::now();
    }
    answer(std::move(reply));
  }

  std::size_t open_calls = 0;
  TimePoint last_change = Clock::now();
  // The first call to the shop itself that failed.
  std::optional<SourceError> error;

 private:
  const std::string& home() const { return page_.reached_from.empty() ? page_.fetch.url : page_.reached_from; }

  Task<std::optional<http::Fetched>> fetch(PageCall call) {
    ShopRequest request{.fetch = std::move(call.fetch), .reached_from = home(), .is_from_script = true};
    request.fetch.cookies = page_.fetch.cookies;
    const bool goes_home = trust_in(request.fetch.url, home(), false).gets_credentials;
    if (goes_home) {
      http::Pairs& headers = request.fetch.headers;
      for (const auto& header : page_.fetch.headers) {
        if (to_lower(header.first) != "content-type" && http::find_header(headers, header.first).empty())
          headers.push_back(header);
      }
      request.fetch.basic_auth = http::percent_decode(http::credentials_in(home()));
    }
    const bool is_shop = goes_home || http::origin_of(request.fetch.url) == http::origin_of(page_.fetch.url);
    // Another site, such as one that hosts scripts, is not under the shop's quota.
    CallBudget budget{.deadline = budget_.deadline, .ask_permit = is_shop ? budget_.ask_permit : AskPermit()};
    try {
      http::Fetched reply = co_await fetch_(request, budget);
      if (is_shop) throw_if_throttled(reply);
      if (is_shop && !error && (reply.status >= 500 || reply.status == 403))
        error = SourceError(cat("a request of the page failed with HTTP ", reply.status));
      co_return std::optional(std::move(reply));
    } catch (const SourceError& failure) {
      if ((is_shop || call.is_navigation) && !error)
        error = SourceError(cat("a request of the page failed: ", failure.what()), failure.status, failure.retry_after);
    } catch (const std::exception& failure) {
      if (!error) error = SourceError(failure.what());
    }
    co_return std::optional<http::Fetched>();
  }

  const ShopRequest page_;
  std::optional<http::Fetched> document_;
  const CallBudget budget_;
  const decltype(RenderSteps::fetch) fetch_;
  std::size_t calls_ = 0;
};

}  // namespace

Task<PageContent> render_page(const ShopRequest& request, http::Fetched document, CallBudget budget,
                              const RenderSteps& steps, SourceRuntime& runtime) {
  const TimePoint deadline = budget.deadline.value();
  const auto traffic = std::make_shared<PageTraffic>(request, std::move(document), std::move(budget), steps.fetch);
  const Tab::Serve serve = [traffic](PageCall call, const auto& answer) { traffic->serve(std::move(call), answer); };
  Task<std::unique_ptr<Tab>> opening = runtime.browser().open(without_credentials(request.fetch.url), serve, deadline);
  const std::unique_ptr<Tab> tab = co_await opening;
  std::string last_html;
  PageContent content;
  std::optional<SourceError> unreadable;
  while (true) {
    co_await sleep_until(runtime.loop(), std::min(Clock::now() + kPageCheckInterval, deadline));
    if (Clock::now() >= deadline)
      throw SourceError("the page did not come to rest within `timeout_ms`", Status::kTimeout);
    const TimePoint change = traffic->last_change;
    const Duration rest = Clock::now() - change;
    if (rest < (traffic->open_calls == 0 ? kShortRest : kLongRest)) continue;
    const Tab::Snapshot snapshot = co_await tab->snapshot();
    if (change != traffic->last_change || (!snapshot.is_loaded && traffic->open_calls == 0)) continue;
    if (snapshot.html != last_html) {
      last_html = snapshot.html;
      unreadable.reset();
      content = {};
      try {
        content = co_await steps.read(snapshot);
      } catch (const SourceError& error) {
        // A challenge is not waited out.
        if (error.status != Status::kError) throw;
        unreadable = error;
      }
    }
    if (change != traffic->last_change) continue;
    if (!content.records.empty()) co_return content;
    if (rest < kLongRest || traffic->open_calls > 0) continue;
    // An empty page means that the shop has nothing only if the shop's own requests worked.
    if (traffic->error && content.links.empty()) throw SourceError(*traffic->error);
    if (unreadable) throw SourceError(*unreadable);
    co_return content;
  }
}

}  // namespace pb::worker
