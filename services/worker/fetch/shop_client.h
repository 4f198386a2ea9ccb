#pragma once

#include <string>
#include <unordered_map>

#include "common/config/retailer.h"
#include "common/infra/http/client.h"
#include "common/infra/runtime/task.h"
#include "services/worker/fetch/call_budget.h"
#include "services/worker/fetch/redactor.h"
#include "services/worker/reading/source_error.h"

namespace pb::worker {

// One HTTP call to a shop, as it goes through its redirects.
struct ShopRequest {
  http::Fetch fetch;
  // For a URL that the shop gave: the configured URL that led to it. Empty for a configured URL.
  std::string reached_from;
  // The job can do without it, so it waits only briefly for a permit.
  bool is_optional = false;
  int redirects = 0;
  // A page's script made it. Its headers and body hold none of the retailer's settings unless it goes to the shop.
  bool is_from_script = false;
};

// What a request may do, given where it goes and which configured URL led there.
struct Trust {
  bool gets_credentials = false;
  bool may_be_private = false;
  bool operator==(const Trust&) const = default;
};
Trust trust_in(const std::string& url, const std::string& configured_url, bool configured_is_private);

// Points the request at where the reply redirects to, with the cookies set so far. False if it is no redirect; throws
// after too many.
bool follow_redirect(ShopRequest& request, const http::Fetched& reply);

// Throws `rate_limited` if the reply's status or headers ask to slow down.
void throw_if_throttled(const http::Fetched& reply);
[[noreturn]] void throw_throttled(const http::Fetched& reply);
inline bool is_success(const http::Fetched& reply) { return reply.status >= 200 && reply.status < 300; }

// Makes one retailer's HTTP calls within its timeout and quota, and keeps its credentials from other sites and from
// being overheard. A call that gets no reply throws SourceError. The retailer's source owns it, and calls it on the
// loop.
class ShopClient {
 public:
  ShopClient(http::Client& client, const config::Retailer& retailer)
      : client_(client), retailer_(retailer), redactor_(retailer.secrets) {}

  // Follows redirects, and leaves the request at the URL that answered.
  Task<http::Fetched> fetch(ShopRequest& request, CallBudget& budget);
  Task<http::Fetched> fetch_once(const ShopRequest& request, CallBudget& budget);
  // Throws `blocked` for a host that a `links` retailer may not read.
  void check_host(const std::string& url) const;
  // Whether the request must stay within the operator's network, as it would show a credential on its way.
  bool would_expose_credential(const http::Fetch& fetch) const;

 private:
  Task<bool> limit_reach(const ShopRequest& request, http::Fetch& fetch);
  Task<bool> route_through_proxy(http::Fetch& fetch);
  Task<std::vector<std::string>> look_up(const std::string& url, TimePoint deadline);

  http::Client& client_;
  const config::Retailer& retailer_;
  const Redactor redactor_;
  const http::ReplyMemory memory_{kReplyBytesInFlightMax};
  // For each configured origin, the address that last answered.
  std::unordered_map<std::string, std::string> addresses_;
};

}  // namespace pb::worker
