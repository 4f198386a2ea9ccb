#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "common/infra/base/limits.h"
#include "common/infra/http/address.h"
#include "common/infra/http/message.h"
#include "common/infra/http/reply_memory.h"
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
  // With a proxy, this is about the proxy's address.
  Reach reach;
  // "http://proxy.example:3128"; empty for none, whatever the environment says.
  std::string proxy;
  // Those of an earlier reply. The ones that fit the URL are sent.
  std::vector<std::string> cookies;
  // If set, a large body is counted against it. It must outlive the request.
  const ReplyMemory* memory = nullptr;
  // If set, it gets the body of a 200 reply piece by piece, and returns false to give up.
  std::function<bool(std::string_view)> sink;
};

struct Fetched {
  // kOutOfResources is no fault of the server: this process lacks descriptors or the request's ReplyMemory.
  enum class Outcome : std::uint8_t { kAnswered, kTimedOut, kOutOfResources, kFailed };

  Outcome outcome = Outcome::kFailed;
  // Unless answered. It never quotes the URL, which may hold a key.
  std::string error;
  int status = 0;
  Pairs headers;
  std::string body;
  // The numeric address that answered.
  std::string address;
  // The request's cookies and those that the reply set, in libcurl's form.
  std::vector<std::string> cookies;
  // Holds the body's part of the request's ReplyMemory.
  std::shared_ptr<ReplyMemory::Share> memory;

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
  EventLoop& loop() const { return loop_; }

 private:
  class Engine;
  EventLoop& loop_;
  std::unique_ptr<Engine> engine_;
};

// Makes one request on a loop of its own and waits for it.
Fetched fetch_blocking(Fetch fetch);

// "PriceBuster/1.2.3"
std::string_view user_agent();

}  // namespace pb::http
