#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "common/infra/base/limits.h"
#include "common/infra/http/message.h"
#include "common/infra/runtime/event_loop.h"

namespace pb::http {

// One request to make. Only http and https are spoken, certificates are verified, and no redirect is followed.
struct Fetch {
  std::string url;
  std::string method = "GET";
  Pairs headers;
  std::string body;
  // "user:password"
  std::string basic_auth;
  TimePoint deadline;
  // Of the body, after any decompression.
  std::size_t bytes_max = kReplyBytesMax;
  // Refuse to connect to a private address.
  bool public_only = false;
  // If set, it gets the body of a 200 reply piece by piece, and returns false to give up.
  std::function<bool(std::string_view)> sink;
};

struct Fetched {
  enum class Outcome : std::uint8_t { kAnswered, kTimedOut, kFailed };

  Outcome outcome = Outcome::kFailed;
  // Unless answered. It never quotes the URL, which may hold a key.
  std::string error;
  int status = 0;
  Pairs headers;
  std::string body;
  // The numeric address that answered.
  std::string address;

  std::string_view header(std::string_view name) const { return find_header(headers, name); }
};

// Makes any number of requests at once on an event loop, reusing connections. Use it on that loop only.
class Client {
 public:
  explicit Client(EventLoop& loop);
  ~Client();

  // `done` runs once, later, on the loop.
  void fetch(Fetch fetch, std::function<void(Fetched)> done);
  // Fails every request under way.
  void abort_all();

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

// Makes one request on a loop of its own and waits for it.
Fetched fetch_blocking(Fetch fetch);

// "PriceBuster/1.2.3"
std::string_view user_agent();

}  // namespace pb::http
