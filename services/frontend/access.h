#pragma once

#include <map>

#include "common/config/config.h"
#include "common/infra/base/mutex.h"
#include "common/infra/base/result.h"
#include "common/infra/http/message.h"
#include "common/infra/runtime/quota.h"

namespace pb::frontend {

// Who may use the API: keys with their rate limits, the names that the server answers to, and the origins of other
// sites' pages. The front end owns it, and every request's thread calls it.
class Access {
 public:
  // A 421 for a request to a public name that is not in `frontend.hosts`. Without keys, any web page could otherwise
  // point its own name at this server and read its prices.
  static Result<void, http::Response> check_host(const config::Frontend& settings, const http::Request& request);
  // The caller's key among the settings, or null where there are none; else a 401.
  static Result<const config::ApiKey*, http::Response> identify(const config::Frontend& settings,
                                                                const http::Request& request);
  // A 403 for a key that lacks the scope.
  static Result<void, http::Response> check_scope(const config::ApiKey* key, config::KeyScope scope);
  // Uses one turn of the key's rate limit, or gives a 429.
  Result<void, http::Response> count_search(const config::ApiKey* key, TimePoint now);
  // Uses more turns, whether the key has them or not.
  void count_more_searches(const config::ApiKey* key, std::size_t count, TimePoint now);
  static void add_cors_headers(const config::Frontend& settings, const http::Request& request,
                               http::Response& response);

 private:
  Quota& quota_of(const config::ApiKey& key) REQUIRES(mutex_);

  Mutex mutex_;
  // By the name of the key, so that its count outlasts a reload.
  std::map<std::string, Quota> quotas_ GUARDED_BY(mutex_);
};

}  // namespace pb::frontend
