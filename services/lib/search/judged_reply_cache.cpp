#include "services/lib/search/judged_reply_cache.h"

namespace pb::search {
namespace {

// The time of fetching is worked out from the reply's age, and so varies with the time that it was under way.
constexpr Duration kFetchTimeSlack = 1s;

std::size_t hash_of(const JudgedReplyCache::Key& key) {
  const Query& query = key.query;
  std::size_t hash = 0;
  for (const std::string_view part : {key.retailer, {query.q}, {query.gtin}, {query.mpn}, {query.brand}})
    hash = hash * 31 + (part.empty() ? 0 : std::hash<std::string_view>{}(part));
  return hash;
}

}  // namespace

// The offers' texts are about as long as the body.
std::size_t JudgedReplyCache::Entry::bytes() const {
  return sizeof(Entry) + sizeof(ranking::JudgedReply) + 2 * body->size() +
         judged->reply.offers.capacity() * (sizeof(Offer) + sizeof(matching::Judgement) + sizeof(Measure));
}

std::shared_ptr<const ranking::JudgedReply> JudgedReplyCache::find(const Key& key) {
  const std::size_t hash = hash_of(key);
  const MutexLock lock(mutex_);
  const auto found = by_hash_.find(hash);
  if (found == by_hash_.end()) return nullptr;
  const Entry& entry = *found->second;
  const bool is_same = std::chrono::abs(entry.fetched - key.fetched) <= kFetchTimeSlack &&
                       entry.judged->retailer == key.retailer && entry.query == key.query && *entry.body == *key.body;
  if (!is_same) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  return entry.judged;
}

void JudgedReplyCache::put(const Key& key, std::shared_ptr<const ranking::JudgedReply> judged) {
  // These lists allocate and free outside the lock.
  std::list<Entry> fresh;
  std::list<Entry> dropped;
  const Entry& entry = fresh.emplace_back(Entry{hash_of(key), key.query, key.body, key.fetched, std::move(judged)});
  const MutexLock lock(mutex_);
  if (const auto old = by_hash_.find(entry.hash); old != by_hash_.end()) move_out(old->second, dropped);
  bytes_ += entry.bytes();
  entries_.splice(entries_.begin(), fresh);
  by_hash_.emplace(entry.hash, entries_.begin());
  while (bytes_ > bytes_max_) move_out(std::prev(entries_.end()), dropped);
}

void JudgedReplyCache::move_out(std::list<Entry>::iterator entry, std::list<Entry>& into) {
  bytes_ -= entry->bytes();
  by_hash_.erase(entry->hash);
  into.splice(into.end(), entries_, entry);
}

}  // namespace pb::search
