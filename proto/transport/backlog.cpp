#include "proto/transport/backlog.h"

#include <utility>

namespace pb::wire {
namespace {

// What ZeroMQ and this class need for a message, besides its frames.
constexpr std::size_t kMessageOverheadBytes = 256;
// Such a body counts each time that it waits, as keeping track of it would cost more than its bytes.
constexpr std::size_t kSmallBodyBytes = 2048;
constexpr std::size_t kAdmitsBetweenSweepsMin = 1024;

}  // namespace

// Counts some bytes for as long as it lives, and keeps something else alive.
class Backlog::Hold {
 public:
  Hold(Counter peer, Counter total, std::size_t bytes, Charge kept)
      : peer_(std::move(peer)), total_(std::move(total)), bytes_(bytes), kept_(std::move(kept)) {
    *peer_ += bytes_;
    *total_ += bytes_;
  }
  Hold(const Hold&) = delete;
  Hold& operator=(const Hold&) = delete;
  ~Hold() {
    *peer_ -= bytes_;
    *total_ -= bytes_;
  }

 private:
  Counter peer_;
  Counter total_;
  std::size_t bytes_;
  Charge kept_;
};

Backlog::Charge Backlog::admit(const std::string& peer, const Frames& frames) {
  if (admits_until_sweep_-- == 0) sweep();
  Account& account = accounts_[peer];
  if (*account.bytes > (*total_ > limits_.total_bytes ? limits_.healthy_bytes : limits_.peer_bytes)) return nullptr;
  Charge body = frames.body;
  std::size_t bytes = frames.header.size() + kMessageOverheadBytes;
  if (frames.body && frames.body->size() <= kSmallBodyBytes) {
    bytes += frames.body->size();
  } else if (frames.body) {
    std::weak_ptr<const void>& known = account.bodies[frames.body.get()];
    body = known.lock();
    if (!body) known = body = std::make_shared<Hold>(account.bytes, total_, frames.body->size(), frames.body);
  }
  return std::make_shared<Hold>(account.bytes, total_, bytes, std::move(body));
}

void Backlog::sweep() {
  std::erase_if(accounts_, [](const auto& entry) { return *entry.second.bytes == 0; });
  admits_until_sweep_ = kAdmitsBetweenSweepsMin;
  for (auto& [peer, account] : accounts_) {
    std::erase_if(account.bodies, [](const auto& entry) { return entry.second.expired(); });
    admits_until_sweep_ += 1 + account.bodies.size();
  }
}

}  // namespace pb::wire
