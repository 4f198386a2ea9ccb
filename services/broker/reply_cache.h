#pragma once

#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "proto/messages.h"

namespace pb::broker {

// Keeps the successful replies of all retailers, up to a number of bytes. The least recently used go first.
// The Broker owns it.
class ReplyCache {
 public:
  struct Hit {
    wire::Body body;
    Millis age;
  };

  explicit ReplyCache(std::size_t bytes_max) : bytes_max_(bytes_max) {}

  void put(std::string key, wire::Body body, TimePoint fetched, Duration lifetime);
  std::optional<Hit> find(std::string_view key, Duration age_max, TimePoint now);
  // Frees expired entries that nobody has asked for lately.
  void sweep(TimePoint now);

  void resize(std::size_t bytes_max);
  std::size_t bytes() const { return bytes_; }

 private:
  struct Entry {
    std::string key;
    wire::Body body;
    TimePoint fetched;
    TimePoint expires;

    std::size_t bytes() const;
  };

  void erase(std::list<Entry>::iterator entry);

  std::size_t bytes_max_;
  std::size_t bytes_ = 0;
  // The most recently used first.
  std::list<Entry> entries_;
  std::unordered_map<std::string_view, std::list<Entry>::iterator> by_key_;
};

}  // namespace pb::broker
