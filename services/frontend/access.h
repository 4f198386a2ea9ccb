#pragma once

#include <mutex>

#include "common/config/config.h"
#include "common/infra/http/message.h"
#include "common/infra/runtime/quota.h"

namespace pb::frontend {

// Who may use the API: keys with their rate limits, and the origins of other sites' pages. Thread-safe.
class Access {
 public:
  explicit Access(const config::Frontend& settings);

  // A 401 or 429, or nothing if the request may go on. Only a `counted` one uses up its key's rate limit.
  std::optional<http::Response> refusal(const http::Request& request, bool counted, TimePoint now);
  void add_cors_headers(const http::Request& request, http::Response& response) const;

 private:
  const config::Frontend& settings_;
  std::mutex mutex_;
  std::vector<Quota> quotas_;
};

}  // namespace pb::frontend
