#pragma once

#include <condition_variable>
#include <string>
#include <vector>

#include "common/infra/base/mutex.h"
#include "common/infra/http/server.h"
#include "services/demo_shop/shop.h"

namespace pb::demo {

// Serves each NAME.json of a folder as /NAME/api?q=, /NAME/search?q= and /NAME/product?id=.
// The `demo-shop` command owns it. Requests are answered on its server's threads.
class DemoShop final : public Lifecycle {
 public:
  // Links to products start with `link_base`, or are relative if that is empty.
  DemoShop(const std::string& folder, const http::HostPort& listen, const std::string& link_base);
  ~DemoShop() override { stop(); }

 private:
  void on_start() override { server_.start(); }
  void on_stop() override;
  http::Response route(const http::Request& request);

  // Ends early when the shop is stopped.
  void wait_until(TimePoint time);

  std::vector<Shop> shops_;
  Mutex mutex_;
  std::condition_variable stopped_;
  bool stopping_ GUARDED_BY(mutex_) = false;
  http::Server server_;
};

}  // namespace pb::demo
