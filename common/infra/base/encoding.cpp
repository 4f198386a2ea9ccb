#include "common/infra/base/encoding.h"

#include <unicode/ucnv.h>

#include <algorithm>
#include <array>
#include <memory>

#include "common/infra/base/handle.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb {
namespace {

constexpr std::size_t kDecodedAtOnceBytes = 16 * kKiB;

using IcuConverter = Handle<UConverter, ucnv_close>;

// Labels that the web uses for a larger encoding than the one that they name.
constexpr std::array<std::pair<const char*, const char*>, 7> kSupersets = {{{"iso-8859-1", "windows-1252"},
                                                                            {"us-ascii", "windows-1252"},
                                                                            {"iso-8859-9", "windows-1254"},
                                                                            {"iso-8859-11", "windows-874"},
                                                                            {"gb2312", "gb18030"},
                                                                            {"gbk", "gb18030"},
                                                                            {"euc-kr", "windows-949"}}};

// ICU's own name for an encoding; empty if it has none.
std::string_view canonical_name(const char* label) {
  UErrorCode status = U_ZERO_ERROR;
  const char* name = ucnv_getAlias(label, 0, &status);
  return name == nullptr ? "" : name;
}

// Null for an unknown label.
IcuConverter open_converter(const std::string& label) {
  const std::string_view name = canonical_name(label.c_str());
  if (name.empty()) return nullptr;
  const auto* const larger =
      std::ranges::find(kSupersets, name, [](const auto& pair) { return canonical_name(pair.first); });
  UErrorCode status = U_ZERO_ERROR;
  return IcuConverter(ucnv_open(larger == kSupersets.end() ? label.c_str() : larger->second, &status));
}

class Decoder {
 public:
  Decoder(Read bytes, const std::string& label, Invalid invalid)
      : bytes_(std::move(bytes)), encoding_(label.empty() ? "utf-8" : label), invalid_(invalid) {
    UErrorCode status = U_ZERO_ERROR;
    const std::string_view start = bytes_.peek(8);
    std::int32_t mark_bytes = 0;
    const char* marked =
        ucnv_detectUnicodeSignature(start.data(), static_cast<std::int32_t>(start.size()), &mark_bytes, &status);
    // ICU also knows marks of UTF-7 and others, which are ordinary characters to everyone else.
    if (marked != nullptr && is_one_of(marked, {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})) {
      encoding_ = to_lower(marked);
      bytes_.skip(static_cast<std::size_t>(mark_bytes));
    }
    from_ = open_converter(encoding_);
    if (!from_) throw ReadError(cat("the encoding ", quote(encoding_), " is not known"));
    to_ = open_converter("utf-8");
    if (invalid == Invalid::kRefuse)
      ucnv_setToUCallBack(from_.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  }

  std::size_t read(std::span<char> out) {
    char* target = out.data();
    while (target == out.data() && !ended_) {
      const std::string_view input = bytes_.peek(kDecodedAtOnceBytes);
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
      const std::string_view sound = invalid_ == Invalid::kRefuse ? text.substr(0, text.find('\0')) : text;
      line_ += static_cast<std::size_t>(std::ranges::count(sound, '\n'));
      if (sound.size() < text.size() || (U_FAILURE(status) != 0 && status != U_BUFFER_OVERFLOW_ERROR)) refuse();
    }
    return static_cast<std::size_t>(target - out.data());
  }

 private:
  [[noreturn]] void refuse() {
    line_ += static_cast<std::size_t>(std::count(pivot_source_, pivot_target_, u'\n'));
    throw ReadError(cat("line ", line_, " is not valid ", encoding_,
                        R"(; set `encoding` to the one it was saved in, such as "windows-1252" or "utf-16")"));
  }

  Stream bytes_;
  std::string encoding_;
  const Invalid invalid_;
  IcuConverter from_;
  IcuConverter to_;
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_source_ = pivot_.data();
  UChar* pivot_target_ = pivot_.data();
  std::size_t line_ = 1;
  bool ended_ = false;
};

}  // namespace

bool is_known_encoding(const std::string& label) { return open_converter(label) != nullptr; }

Result<std::string> decode_text(std::string_view bytes, const std::string& label, Invalid invalid) {
  // Nearly every shop's reply is UTF-8 without a mark already, and a search waits for it.
  const bool is_plain =
      label.empty() && !bytes.empty() && is_ascii(bytes.front()) && bytes.find('\0') == std::string::npos;
  if (is_plain && is_valid_utf8(bytes)) return std::string(bytes);
  try {
    return decode_stream(read_from(bytes), label, invalid).rest();
  } catch (const ReadError& error) {
    return Error{error.what()};
  }
}

Stream decode_stream(Read bytes, const std::string& label, Invalid invalid) {
  const auto decoder = std::make_shared<Decoder>(std::move(bytes), label, invalid);
  return Stream([decoder](std::span<char> out) { return decoder->read(out); });
}

}  // namespace pb
