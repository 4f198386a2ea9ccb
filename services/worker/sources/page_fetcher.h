#pragma once

#include <map>
#include <memory>
#include <string>

#include "services/worker/fetch/shared_fetch.h"
#include "services/worker/fetch/shop_client.h"
#include "services/worker/page/page.h"
#include "services/worker/page/robots.h"
#include "services/worker/sources/parse_queue.h"
#include "services/worker/sources/source.h"

namespace pb::worker {

// The shop says that the page no longer exists.
struct PageGone : SourceError {
  using SourceError::SourceError;
};

// The shop's robots.txt forbids the page.
struct PageForbidden : SourceError {
  using SourceError::SourceError;
};

// Fetches and reads one retailer's web pages, where its robots.txt allows that. The retailer's source owns it, and
// calls it on the loop.
class PageFetcher {
 public:
  // Awaited before a page's first call to each host. It may throw SourceError.
  using AwaitTurn = std::function<Task<bool>(const std::string& url, const CallBudget& budget)>;

  PageFetcher(const config::Retailer& retailer, SourceRuntime& runtime, AwaitTurn await_turn = {});

  // Throws SourceError. The request is left at the URL that answered.
  Task<PageContent> read(ShopRequest& request, SourceRequest& call, bool must_be_product);

 private:
  using Rules = SharedFetch<std::shared_ptr<const Robots>>;

  Task<http::Fetched> fetch(ShopRequest& request, CallBudget& budget);
  Task<http::Fetched> fetch_for_script(ShopRequest& request, CallBudget& budget);
  Task<bool> check_robots(const ShopRequest& request, CallBudget& budget);
  Task<PageContent> render(const ShopRequest& request, http::Fetched document, const PageRequest& page,
                           CallBudget budget);
  Task<PageContent> read_snapshot(const Tab::Snapshot& snapshot, PageRequest page, const CallBudget& budget);
  Task<Rules::Fresh> fetch_robots(const ShopRequest& page, CallBudget& budget);

  const config::Retailer& retailer_;
  const config::HtmlSettings& settings_;
  SourceRuntime& runtime_;
  ParseQueue parsing_;
  ShopClient shop_;
  const AwaitTurn await_turn_;
  // By origin.
  std::map<std::string, std::shared_ptr<Rules>> robots_;
};

// What the reply to a request for robots.txt allows this program. Throws SourceError if the shop cannot say.
Robots rules_in(const http::Fetched& reply);

// Turns a page's records into offers. `where` names the page in notes.
void add_page(PageContent content, const std::string& where, OfferReader& offers);

}  // namespace pb::worker
