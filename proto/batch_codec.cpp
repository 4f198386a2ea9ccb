#include "proto/batch_codec.h"

#include <charconv>

#include "common/infra/base/text.h"

namespace pb::wire {
namespace {

constexpr std::size_t kLengthDigitsMax = 7;

void append_piece_with_length(std::string& batch, std::string_view piece) {
  batch.append(std::to_string(piece.size())).append(1, ':').append(piece);
}

// Takes "5:hello" from the start of `rest`, and returns "hello".
std::optional<std::string_view> take_piece(std::string_view& rest) {
  std::size_t length = 0;
  const auto [colon, error] = std::from_chars(rest.begin(), rest.end(), length);
  const std::string_view after(colon, rest.end());
  if (error != std::errc{} || !after.starts_with(':') || length >= after.size()) return std::nullopt;
  rest = after.substr(1 + length);
  return after.substr(1, length);
}

std::string_view body_text(const Frames& frames) { return frames.body ? *frames.body : std::string_view{}; }

}  // namespace

Frames encode_batch(std::span<const Frames> messages) {
  std::size_t bytes = 0;
  for (const Frames& frames : messages)
    bytes += frames.header.size() + body_text(frames).size() + 2 * (kLengthDigitsMax + 1);
  std::string batch;
  batch.reserve(bytes);
  for (const Frames& frames : messages) {
    append_piece_with_length(batch, frames.header);
    append_piece_with_length(batch, body_text(frames));
  }
  return {std::string(kBatchHeader), std::make_shared<const std::string>(std::move(batch))};
}

Result<std::vector<BatchedFrames>> split_batch(std::string_view body) {
  std::vector<BatchedFrames> messages;
  messages.reserve(kMessagesPerBatchMax / 4);
  while (!body.empty()) {
    if (messages.size() == kMessagesPerBatchMax)
      return Error{cat("a batch has more than ", kMessagesPerBatchMax, " messages")};
    const auto header = take_piece(body);
    const auto own_body = header ? take_piece(body) : std::nullopt;
    if (!header || !own_body) return Error{"the lengths in a batch do not fit its bytes"};
    messages.push_back({*header, *own_body});
  }
  return messages;
}

}  // namespace pb::wire
