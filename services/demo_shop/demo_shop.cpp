#include "services/demo_shop/demo_shop.h"

#include <filesystem>

#include "common/infra/base/text.h"

namespace pb::demo {
namespace {

constexpr std::size_t kConnectionsMax = 4000;

http::Response html(std::string page) { return {.content_type = "text/html; charset=utf-8", .body = std::move(page)}; }

}  // namespace

DemoShop::DemoShop(const std::string& folder, const http::HostPort& listen, const std::string& link_base)
    : server_({listen, {.max_threads = kConnectionsMax}},
              [this](const http::Request& request, const http::Server::ReadBody& /*read_body*/) {
                return route(request);
              }) {
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".json") shops_.push_back(Shop::load(entry.path()));
  }
  for (Shop& shop : shops_) shop.link_base = link_base;
}

void DemoShop::on_stop() {
  {
    const MutexLock lock(mutex_);
    stopping_ = true;
  }
  stopped_.notify_all();
  server_.stop();
}

void DemoShop::wait_until(TimePoint time) {
  MutexLock lock(mutex_);
  while (!stopping_ && Clock::now() < time) stopped_.wait_until(lock.native(), time);
}

http::Response DemoShop::route(const http::Request& request) {
  if (request.path == "/robots.txt") return {.content_type = "text/plain", .body = "User-agent: *\nAllow: /\n"};
  const auto parts = split_any(request.path, "/");
  const auto shop = parts.size() == 2 ? std::ranges::find(shops_, parts[0], &Shop::name) : shops_.end();
  if (shop == shops_.end()) return http::problem(404, "there is no such shop");
  if (is_one_of(parts[1], {"api", "search"})) {
    wait_until(request.arrival + shop->delay);
    const std::string_view query = request.parameter("q");
    return parts[1] == "api" ? http::Response{.body = shop->search_json(query)} : html(shop->search_page(query));
  }
  const auto product = std::ranges::find(shop->products, request.parameter("id"), &Product::id);
  if (parts[1] != "product" || product == shop->products.end()) return http::problem(404, "there is no such page");
  return html(shop->product_page(*product));
}

}  // namespace pb::demo
