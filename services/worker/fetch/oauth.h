#pragma once

#include <string>

#include "services/worker/fetch/shared_fetch.h"
#include "services/worker/fetch/shop_client.h"

namespace pb::worker {

// Makes calls with a cached OAuth2 client-credentials token, which it renews once if the shop refuses it.
class OAuthClient {
 public:
  OAuthClient(ShopClient& shop, const config::OAuthSettings& settings) : shop_(shop), settings_(settings) {}

  Task<http::Fetched> fetch(ShopRequest& request, CallBudget& budget);
  // To keep it out of messages.
  const std::string& token() const { return token_.last(); }

 private:
  Task<SharedFetch<std::string>::Fresh> fetch_token(CallBudget& budget);

  ShopClient& shop_;
  const config::OAuthSettings& settings_;
  SharedFetch<std::string> token_;
};

}  // namespace pb::worker
