#include "services/worker/feed/stream.h"

#include <unicode/ucnv.h>

#include <algorithm>
#include <array>
#include <memory>

#include "common/infra/base/handle.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "services/worker/reading/source_error.h"

namespace pb::worker {
namespace {

constexpr std::size_t kBlockBytes = 64 * kKiB;

class Decoder {
 public:
  Decoder(xml::Read bytes, const std::string& encoding)
      : bytes_(std::move(bytes)), encoding_(encoding.empty() ? "utf-8" : encoding) {
    UErrorCode status = U_ZERO_ERROR;
    from_.reset(ucnv_open(encoding_.c_str(), &status));
    to_.reset(ucnv_open("utf-8", &status));
    ucnv_setToUCallBack(from_.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
    if (U_FAILURE(status) != 0) throw SourceError(cat("the encoding ", quote(encoding_), " is not known"));
  }

  std::size_t read(std::span<char> out) {
    char* target = out.data();
    while (target == out.data() && !ended_) {
      const std::string_view input = bytes_.peek(kBlockBytes);
      const char* source = input.empty() ? "" : input.data();
      const char* const first = source;
      UErrorCode status = U_ZERO_ERROR;
      ucnv_convertEx(to_.get(), from_.get(), &target, out.data() + out.size(), &source, first + input.size(),
                     pivot_.data(), &pivot_source_, &pivot_target_, pivot_.data() + pivot_.size(), 0,
                     input.empty() ? 1 : 0, &status);
      bytes_.skip(static_cast<std::size_t>(source - first));
      ended_ = input.empty() && status != U_BUFFER_OVERFLOW_ERROR;
      const std::string_view text(out.data(), target);
      // No text has a zero byte, but UTF-16 that is read as something else has many.
      const std::string_view sound = text.substr(0, text.find('\0'));
      line_ += static_cast<std::size_t>(std::ranges::count(sound, '\n'));
      if (sound.size() < text.size() || (U_FAILURE(status) != 0 && status != U_BUFFER_OVERFLOW_ERROR)) refuse();
    }
    return static_cast<std::size_t>(target - out.data());
  }

 private:
  [[noreturn]] void refuse() {
    line_ += static_cast<std::size_t>(std::count(pivot_source_, pivot_target_, u'\n'));
    throw SourceError(cat("line ", line_, " is not valid ", encoding_,
                          R"(; set `encoding` to the one it was saved in, such as "windows-1252" or "utf-16")"));
  }

  Stream bytes_;
  const std::string encoding_;
  Handle<UConverter, ucnv_close> from_;
  Handle<UConverter, ucnv_close> to_;
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_source_ = pivot_.data();
  UChar* pivot_target_ = pivot_.data();
  std::size_t line_ = 1;
  bool ended_ = false;
};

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

xml::Read Stream::reader() {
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
    if (length > kRowBytesMax)
      throw SourceError(cat("a line is longer than the limit of ", kRowBytesMax / kMiB, " MiB"));
    if (length < ahead.size() || !fill()) break;
  }
  const std::string_view text = peek(length + 2);
  const std::string_view line = text.substr(0, length + (text.substr(length) == "\r\n" ? 2 : 1));
  skip(line.size());
  return line;
}

Stream decode(xml::Read bytes, const std::string& encoding) {
  const auto decoder = std::make_shared<Decoder>(std::move(bytes), encoding);
  Stream text([decoder](std::span<char> out) { return decoder->read(out); });
  if (text.peek(3) == "\xEF\xBB\xBF") text.skip(3);
  return text;
}

std::string decode_all(std::string_view bytes, const std::string& encoding) {
  return decode(read_from(bytes), encoding).rest();
}

xml::Read read_from(std::string_view bytes) {
  return [bytes](std::span<char> out) mutable {
    const std::size_t count = bytes.copy(out.data(), out.size());
    bytes.remove_prefix(count);
    return count;
  };
}

}  // namespace pb::worker
