#pragma once

#include <string>
#include <vector>

#include "services/worker/fetch/shared_fetch.h"
#include "services/worker/fetch/shop_client.h"

namespace pb::worker {

// Makes calls with a cached OAuth2 client-credentials token, which it renews once if the shop refuses it.
// The retailer's source owns it, and calls it on the loop.
class OAuthClient {
 public:
  OAuthClient(ShopClient& shop, const config::OAuthSettings& settings) : shop_(shop), settings_(settings) {}

  // Each token that it sends is added to `tokens_used`, so that it can be kept out of messages.
  Task<http::Fetched> fetch(ShopRequest& request, CallBudget& budget, std::vector<std::string>& tokens_used);

 private:
  Task<SharedFetch<std::string>::Fresh> fetch_token(CallBudget& budget);

  ShopClient& shop_;
  const config::OAuthSettings& settings_;
  SharedFetch<std::string> token_;
};

}  // namespace pb::worker
