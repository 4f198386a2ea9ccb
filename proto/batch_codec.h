#pragma once

#include <span>
#include <vector>

#include "proto/codec.h"

// A batch carries several messages in the two frames of one. Sending a message costs more than encoding it.
namespace pb::wire {

inline constexpr std::string_view kBatchHeader = R"({"v":1,"type":"batch"})";
inline constexpr std::size_t kMessagesPerBatchMax = 64;

// The frames of one message, within the body of a batch. `body` is empty if the message has none.
struct BatchedFrames {
  std::string_view header;
  std::string_view body;
};

Frames encode_batch(std::span<const Frames> messages);

Result<std::vector<BatchedFrames>> split_batch(std::string_view body);

}  // namespace pb::wire
