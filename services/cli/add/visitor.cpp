#include "services/cli/add/visitor.h"

#include <fstream>
#include <future>

#include "common/infra/base/text.h"
#include "common/infra/http/url.h"
#include "common/infra/runtime/files.h"
#include "services/worker/page/page_text.h"
#include "services/worker/sources/page_fetcher.h"
#include "services/worker/sources/page_renderer.h"

namespace pb::adding {
namespace {

using worker::CallBudget;
using worker::ShopRequest;
using worker::SourceError;

constexpr std::size_t kFetchesMax = 25;
constexpr Duration kDownloadTimeMax = 10min;
// Chromium has to start, too.
constexpr Duration kRenderTimeMin = 60s;
// It tells the page's reader that the text is UTF-8 now, whatever the markup declares.
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

template <typename T>
Detached finish_into(std::shared_ptr<std::promise<T>> done, const std::function<Task<T>()>& start) {
  try {
    Task<T> task = start();
    T value = co_await task;
    done->set_value(std::move(value));
  } catch (...) {
    done->set_exception(std::current_exception());
  }
}

template <typename T>
T wait_on(EventLoop& loop, const std::function<Task<T>()>& start) {
  const auto done = std::make_shared<std::promise<T>>();
  std::future<T> result = done->get_future();
  loop.post([done, &start] { finish_into(done, start); });
  return result.get();
}

// By its first element, as scripts often serve a feed as text/html, and a feed may hold HTML.
bool is_web_page(const Sample& body) {
  std::string start(8 * kKiB, ' ');
  std::ifstream(body.path(), std::ios::binary).read(start.data(), std::ssize(start));
  start = to_lower(start);
  std::string_view rest = trim(std::string_view(start).substr(start.starts_with(kByteOrderMark) ? 3 : 0));
  while (rest.starts_with("<?") || rest.starts_with("<!--")) {
    const std::string_view end = rest.starts_with("<?") ? ">" : "-->";
    if (!contains(rest, end)) return true;
    rest = trim(rest.substr(rest.find(end) + end.size()));
  }
  if (!rest.starts_with('<')) return false;
  return rest.starts_with("<!doctype html") ||
         is_one_of(rest.substr(1, rest.find_first_of(" \t\r\n/>") - 1),
                   {"html",   "head", "body",    "meta", "link", "title", "script", "style", "div", "main",
                    "header", "nav",  "section", "form", "h1",   "h2",    "p",      "a",     "ul",  "br"});
}

Task<worker::PageContent> keep_snapshot(const worker::Tab::Snapshot& snapshot, worker::Tab::Snapshot& kept) {
  kept = snapshot;
  co_return worker::PageContent();
}

}  // namespace

Visitor::Visitor(config::Retailer access) : access_(std::move(access)) { runtime_.start(); }

Reply Visitor::open(const std::string& url, const http::Pairs& headers) {
  start_ = url;
  headers_ = headers;
  return ask({.fetch = {.url = url, .headers = headers, .bytes_max = kFeedBytesMax}}, access_.policy.timeout);
}

Reply Visitor::fetch(http::Fetch fetch) {
  if (++fetches_ > kFetchesMax) throw Stopped(cat("no more than ", kFetchesMax, " pages are asked for"));
  return ask({.fetch = std::move(fetch), .reached_from = start_}, access_.policy.timeout);
}

Reply Visitor::ask(ShopRequest request, Duration time_allowed) {
  const Sample body = Sample::holding("");
  std::size_t received = 0;
  request.fetch.sink = [&](std::string_view piece) {
    received += piece.size();
    return body.append(piece);
  };
  const ShopRequest first = request;
  CallBudget budget{.deadline = Clock::now() + time_allowed};
  Reply reply{.body = body};
  try {
    reply.head = wait_on<http::Fetched>(runtime_.loop(), [&] { return follow(request, budget); });
  } catch (const SourceError& error) {
    if (error.status == Status::kRateLimited) throw Stopped(error.what());
    // A long list that was arriving well deserves more time.
    if (error.status != Status::kTimeout || received < kMiB || time_allowed >= kDownloadTimeMax) throw;
    return ask(first, kDownloadTimeMax);
  }
  reply.url = request.fetch.url;
  body.append(std::exchange(reply.head.body, {}));
  if (!is_web_page(body)) return reply;
  reply.html = worker::decode_page(worker::or_throw(read_file(body.path(), kReplyBytesMax)),
                                   reply.head.header("Content-Type"), access_.encoding);
  reply.body = Sample::holding(cat(kByteOrderMark, reply.html));
  return reply;
}

Task<http::Fetched> Visitor::follow(ShopRequest& request, CallBudget& budget) {
  while (true) {
    http::Fetched reply = co_await fetch_if_allowed(request, budget);
    worker::throw_if_throttled(reply);
    if (!worker::follow_redirect(request, reply)) co_return reply;
  }
}

Task<http::Fetched> Visitor::fetch_if_allowed(const ShopRequest& request, CallBudget& budget) {
  const std::string origin = http::origin_of(request.fetch.url);
  if (!robots_.contains(origin)) {
    ShopRequest rules{.fetch = {.url = http::resolve_url(request.fetch.url, "/robots.txt").value_or("")},
                      .reached_from = request.reached_from};
    const http::Fetched reply = co_await shop_.fetch(rules, budget);
    robots_.try_emplace(origin, worker::rules_in(reply));
  }
  if (!robots_.at(origin).allows(http::path_and_query_of(request.fetch.url)))
    throw worker::PageForbidden("its robots.txt forbids this page", Status::kBlocked);
  http::Fetched reply = co_await shop_.fetch_once(request, budget);
  co_return reply;
}

// As for a worker, other sites only host the page's parts.
Task<http::Fetched> Visitor::fetch_for_script(const ShopRequest& request, CallBudget& budget) {
  if (robots_.contains(http::origin_of(request.fetch.url))) return fetch_if_allowed(request, budget);
  return shop_.fetch_once(request, budget);
}

Reply Visitor::render(const Reply& page, std::string_view script) {
  const ShopRequest request{.fetch = {.url = page.url, .headers = headers_, .cookies = page.head.cookies},
                            .reached_from = start_};
  http::Fetched document = page.head;
  document.body = script.empty() ? page.html : cat(page.html, "<script>", script, "</script>");
  std::erase_if(document.headers, [](const auto& header) { return to_lower(header.first) == "content-type"; });
  document.headers.emplace_back("Content-Type", "text/html; charset=utf-8");
  worker::Tab::Snapshot built;
  const worker::RenderSteps steps{
      .fetch = [this](ShopRequest& wanted, CallBudget& budget) { return fetch_for_script(wanted, budget); },
      .read = [&](const worker::Tab::Snapshot& snapshot) { return keep_snapshot(snapshot, built); }};
  const CallBudget budget{.deadline = Clock::now() + std::max<Duration>(access_.policy.timeout, kRenderTimeMin)};
  std::string script_error;
  try {
    wait_on<worker::PageContent>(runtime_.loop(),
                                 [&] { return worker::render_page(request, document, budget, steps, runtime_); });
  } catch (const SourceError& error) {
    if (error.status == Status::kRateLimited) throw Stopped(error.what());
    // A page is of use although one of its requests has failed.
    if (built.html.empty()) throw;
    script_error = error.what();
  }
  return {http::is_web_url(built.url) ? built.url : page.url, page.head,
          Sample::holding(cat(kByteOrderMark, built.html)), built.html, script_error};
}

}  // namespace pb::adding
