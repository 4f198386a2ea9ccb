#include "proto/transport/batcher.h"

#include "common/infra/base/limits.h"
#include "proto/batch_codec.h"

namespace pb::wire {
namespace {

// A batch copies its messages, while ZeroMQ sends a body that stands alone without a copy.
constexpr std::size_t kHeldBytesMax = 4 * kKiB;
static_assert(kMessagesPerBatchMax * kHeldBytesMax < kFrameBytesMax / 2);
// Nothing says that a peer has left. So past this many all are forgotten, until each sends its next batch.
constexpr std::size_t kPeersMax = 512;

}  // namespace

void Batcher::set_reads_batches(std::string_view peer, bool reads) {
  if (held_.contains(peer) == reads) return;
  flush();
  if (held_.size() == kPeersMax) held_.clear();
  if (reads) {
    held_.try_emplace(std::string(peer));
  } else {
    held_.erase(std::string(peer));
  }
}

bool Batcher::hold(std::string_view peer, Frames& frames) {
  const auto held = held_.find(peer);
  if (held == held_.end() || frames.header.size() + (frames.body ? frames.body->size() : 0) > kHeldBytesMax)
    return false;
  if (held->second.size() == kMessagesPerBatchMax) send(*held);
  held->second.push_back(std::move(frames));
  return holds_any_ = true;
}

void Batcher::flush(std::string_view peer) {
  if (const auto held = held_.find(peer); held != held_.end()) send(*held);
}

void Batcher::flush() {
  if (!holds_any_) return;
  for (Held::value_type& held : held_) send(held);
  holds_any_ = false;
}

void Batcher::send(Held::value_type& held) {
  auto& [peer, messages] = held;
  if (messages.empty()) return;
  send_(peer, messages.size() == 1 ? std::move(messages.front()) : encode_batch(messages), messages.size());
  messages.clear();
}

}  // namespace pb::wire
