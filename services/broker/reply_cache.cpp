#include "services/broker/reply_cache.h"

namespace pb::broker {

std::size_t ReplyCache::Entry::bytes() const {
  constexpr std::size_t kBookkeepingBytes = 256;
  return key.size() + body->size() + kBookkeepingBytes;
}

void ReplyCache::put(std::string key, wire::Body body, TimePoint fetched, Duration lifetime) {
  if (const auto old = by_key_.find(key); old != by_key_.end()) erase(old->second);
  Entry entry{std::move(key), std::move(body), fetched, fetched + lifetime};
  if (entry.bytes() > bytes_max_) return;
  bytes_ += entry.bytes();
  entries_.push_front(std::move(entry));
  by_key_.emplace(entries_.front().key, entries_.begin());
  resize(bytes_max_);
}

void ReplyCache::resize(std::size_t bytes_max) {
  bytes_max_ = bytes_max;
  while (bytes_ > bytes_max_) erase(std::prev(entries_.end()));
}

std::optional<ReplyCache::Hit> ReplyCache::find(std::string_view key, Duration age_max, TimePoint now) {
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return std::nullopt;
  const auto entry = found->second;
  if (now >= entry->expires || now - entry->fetched >= age_max) return std::nullopt;
  entries_.splice(entries_.begin(), entries_, entry);
  return Hit{entry->body, to_millis(now - entry->fetched)};
}

void ReplyCache::sweep(TimePoint now) {
  while (!entries_.empty() && entries_.back().expires <= now) erase(std::prev(entries_.end()));
}

void ReplyCache::erase(std::list<Entry>::iterator entry) {
  bytes_ -= entry->bytes();
  by_key_.erase(entry->key);
  entries_.erase(entry);
}

}  // namespace pb::broker
