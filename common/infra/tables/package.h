#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/infra/base/stream.h"

namespace pb::tables {

// A file that may be packed with gzip or zip, for one thread. It throws ReadError for a damaged file, and past the
// limits on size and packing ratio.
class Package {
 public:
  explicit Package(std::string path);

  // Whether it is a zip with that member. As in a workbook, case and the direction of slashes do not count.
  bool holds(std::string_view member) const;
  Read open(std::string_view member) const;
  // The unpacked file, or the one member of a zip that is no note or licence.
  Read open_content() const;

 private:
  void count_unpacked(std::uintmax_t bytes) const;
  void check_gzip() const;

  const std::string path_;
  std::uintmax_t size_ = 0;
  std::vector<std::string> members_;
};

}  // namespace pb::tables
