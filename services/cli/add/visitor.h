#pragma once

#include <map>
#include <string>

#include "services/cli/add/sample.h"
#include "services/worker/fetch/shop_client.h"
#include "services/worker/page/robots.h"
#include "services/worker/sources/source_runtime.h"

namespace pb::adding {

// What a site answered, after any redirects.
struct Reply {
  std::string url;
  // Without its body.
  http::Fetched head;
  Sample body;
  // The body in UTF-8 if it is a web page; else empty.
  std::string html;
  // Why a request of its scripts failed, if one did.
  std::string script_error;
};

// Makes the few requests that finding out about one site takes, by the rules that a worker follows, and always within
// robots.txt. Each method waits for its reply, and throws SourceError. For one thread.
class Visitor {
 public:
  // The site wants a rest, or has been asked enough. Nothing more is to be tried.
  struct Stopped : worker::SourceError {
    using SourceError::SourceError;
  };

  // `access` gives the proxy, the timeout and the secrets.
  explicit Visitor(config::Retailer access);
  Visitor(const Visitor&) = delete;
  Visitor& operator=(const Visitor&) = delete;
  ~Visitor() { runtime_.stop(); }

  // The address that the user gave, which may be a large file. Later addresses are trusted no more than its links.
  Reply open(const std::string& url, const http::Pairs& headers);
  Reply fetch(http::Fetch fetch);
  // Starts the count of requests again, after the user has helped.
  void allow_more() { fetches_ = 0; }
  const http::Pairs& headers() const { return headers_; }
  // The page after Chromium has run its scripts, and then `script`.
  Reply render(const Reply& page, std::string_view script = {});

 private:
  Reply ask(worker::ShopRequest request, Duration time_allowed);
  Task<http::Fetched> follow(worker::ShopRequest& request, worker::CallBudget& budget);
  Task<http::Fetched> fetch_if_allowed(const worker::ShopRequest& request, worker::CallBudget& budget);
  Task<http::Fetched> fetch_for_script(const worker::ShopRequest& request, worker::CallBudget& budget);

  const config::Config no_settings_;
  const config::Retailer access_;
  worker::SourceRuntime runtime_{no_settings_, {}};
  worker::ShopClient shop_{runtime_.client(), access_};
  std::string start_;
  http::Pairs headers_;
  // By origin.
  std::map<std::string, worker::Robots> robots_;
  std::size_t fetches_ = 0;
};

}  // namespace pb::adding
