#pragma once

#include <list>
#include <unordered_map>

#include "common/domain/ranking/judged_reply.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/mutex.h"
#include "proto/messages.h"

namespace pb::search {

// Keeps what was made of the replies that brokers serve from their caches, so that a popular search reads and matches
// each of them once. It never decides how fresh a reply is: the broker must send the same bytes again for a hit.
// The engine owns it, and any thread may call it.
class JudgedReplyCache {
 public:
  // One retailer's reply to one search.
  struct Key {
    std::string_view retailer;
    const Query& query;
    const wire::Body& body;
    // When the broker got the reply. A reply that states no time is as old as this.
    TimePoint fetched;
  };

  explicit JudgedReplyCache(std::size_t bytes_max = 64 * kMiB) : bytes_max_(bytes_max) {}

  // Null if that reply has not been judged for that query.
  std::shared_ptr<const ranking::JudgedReply> find(const Key& key);
  // Past the limit, the replies that were used longest ago go.
  void put(const Key& key, std::shared_ptr<const ranking::JudgedReply> judged);

 private:
  struct Entry {
    std::size_t hash = 0;
    Query query;
    wire::Body body;
    TimePoint fetched;
    std::shared_ptr<const ranking::JudgedReply> judged;

    std::size_t bytes() const;
  };

  void move_out(std::list<Entry>::iterator entry, std::list<Entry>& into) REQUIRES(mutex_);

  const std::size_t bytes_max_;
  Mutex mutex_;
  // The latest used first.
  std::list<Entry> entries_ GUARDED_BY(mutex_);
  std::unordered_map<std::size_t, std::list<Entry>::iterator> by_hash_ GUARDED_BY(mutex_);
  std::size_t bytes_ GUARDED_BY(mutex_) = 0;
};

}  // namespace pb::search
