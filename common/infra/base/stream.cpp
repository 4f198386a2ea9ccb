#include "common/infra/base/stream.h"

#include <algorithm>
#include <utility>

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"

namespace pb {
namespace {

constexpr std::size_t kBlockBytes = 16 * kKiB;

}  // namespace

bool Stream::fill() {
  buffer_.erase(0, std::exchange(start_, 0));
  const std::size_t size = buffer_.size();
  buffer_.resize(size + kBlockBytes);
  buffer_.resize(size + read_(std::span(buffer_).subspan(size)));
  return buffer_.size() > size;
}

std::string_view Stream::peek(std::size_t bytes) {
  while (buffer_.size() - start_ < bytes && fill()) {
  }
  return std::string_view(buffer_).substr(start_, bytes);
}

Read Stream::reader() {
  return [this](std::span<char> out) {
    if (start_ == buffer_.size()) return read_(out);
    const std::size_t count = buffer_.copy(out.data(), out.size(), start_);
    skip(count);
    return count;
  };
}

std::string Stream::rest() {
  while (fill()) {
  }
  return std::exchange(buffer_, {});
}

std::string_view Stream::line() {
  std::size_t length = 0;
  for (;;) {
    const std::string_view ahead = std::string_view(buffer_).substr(start_);
    const auto unseen = ahead.substr(length);
    length += static_cast<std::size_t>(std::ranges::find_if(unseen, [](char c) { return c == '\n' || c == '\r'; }) -
                                       unseen.begin());
    if (length > kRowBytesMax) throw ReadError(cat("a line is longer than the limit of ", kRowBytesMax / kMiB, " MiB"));
    if (length < ahead.size() || !fill()) break;
  }
  const std::string_view text = peek(length + 2);
  const std::string_view line = text.substr(0, length + (text.substr(length) == "\r\n" ? 2 : 1));
  skip(line.size());
  return line;
}

Read read_from(std::string_view bytes) {
  return [bytes](std::span<char> out) mutable {
    const std::size_t count = bytes.copy(out.data(), out.size());
    bytes.remove_prefix(count);
    return count;
  };
}

}  // namespace pb
