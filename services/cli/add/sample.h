#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace pb::adding {

// A file that sources can read again and again in place of the network's reply. Copies share it.
class Sample {
 public:
  // A file without a name, which lasts as long as its copies. Throws SourceError.
  static Sample holding(std::string_view content);
  static Sample of_file(std::string path) { return {std::move(path), nullptr}; }

  // Only for one made by holding().
  bool append(std::string_view piece) const;
  const std::string& path() const { return path_; }

 private:
  Sample(std::string path, std::shared_ptr<std::FILE> file) : path_(std::move(path)), file_(std::move(file)) {}

  std::string path_;
  std::shared_ptr<std::FILE> file_;
};

}  // namespace pb::adding
