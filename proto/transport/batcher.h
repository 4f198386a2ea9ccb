#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "proto/codec.h"

namespace pb::wire {

// Holds back the small messages of one turn of a loop, so that each peer gets them as one batch. The messages for a
// peer keep their order. A Socket owns it, and uses it on its loop.
class Batcher {
 public:
  // Sends frames that stand for so many messages. It may not call the batcher.
  using Send = std::function<void(std::string_view peer, Frames frames, std::size_t messages)>;

  explicit Batcher(Send send) : send_(std::move(send)) {}

  // Nothing is held for a peer until it is known to read batches.
  void set_reads_batches(std::string_view peer, bool reads);
  // Takes the frames, or else returns false. The caller then flushes that peer, and sends them itself.
  bool hold(std::string_view peer, Frames& frames);
  void flush(std::string_view peer);
  void flush();

 private:
  using Held = std::map<std::string, std::vector<Frames>, std::less<>>;

  void send(Held::value_type& held);

  const Send send_;
  // Has an entry for each peer that reads batches.
  Held held_;
  bool holds_any_ = false;
};

}  // namespace pb::wire
