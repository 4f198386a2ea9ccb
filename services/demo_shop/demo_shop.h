#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <vector>

#include "common/infra/http/server.h"
#include "services/demo_shop/shop.h"

namespace pb::demo {

// Serves each NAME.json of a folder as /NAME/api?q=, /NAME/search?q= and /NAME/product?id=.
class DemoShop final : public Lifecycle {
 public:
  DemoShop(const std::string& folder, const http::HostPort& listen);
  ~DemoShop() override { stop(); }

 private:
  void on_start() override { server_.start(); }
  void on_stop() override;
  http::Response route(const http::Request& request);

  std::vector<Shop> shops_;
  std::mutex mutex_;
  std::condition_variable stopped_;
  bool stopping_ = false;
  http::Server server_;
};

}  // namespace pb::demo
