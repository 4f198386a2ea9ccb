#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/infra/xml/xml.h"

namespace pb::worker {

// A file that may be packed with gzip or zip. Reading throws past the limits on size and packing ratio.
class Package {
 public:
  explicit Package(std::string path);

  // The files within a zip; empty for anything else.
  const std::vector<std::string>& members() const { return members_; }
  // The member of that name, or without one the whole content.
  xml::Read open(const std::string& member = {}) const;

 private:
  const std::string path_;
  std::uintmax_t size_ = 0;
  std::vector<std::string> members_;
};

}  // namespace pb::worker
