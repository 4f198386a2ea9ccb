#pragma once

#include <string>
#include <string_view>

#include "common/infra/xml/xml.h"

namespace pb::worker {

// Bytes that are read once, with a look ahead.
class Stream {
 public:
  explicit Stream(xml::Read read) : read_(std::move(read)) {}

  // Up to `bytes` of what comes next; fewer only at the end.
  std::string_view peek(std::size_t bytes);
  void skip(std::size_t bytes) { start_ += bytes; }
  // Reads on from here. The stream must outlive it.
  xml::Read reader();
  std::string rest();
  // The next line with its ending, which is LF, CRLF or CR; empty at the end. Valid until the next call.
  std::string_view line();

 private:
  bool fill();

  xml::Read read_;
  std::string buffer_;
  std::size_t start_ = 0;
};

// Gives the text in UTF-8, without a byte-order mark. Reading throws at bytes that are not valid in `encoding`.
Stream decode(xml::Read bytes, const std::string& encoding);
std::string decode_all(std::string_view bytes, const std::string& encoding);

xml::Read read_from(std::string_view bytes);

}  // namespace pb::worker
