#pragma once

#include <string>
#include <string_view>

namespace pb {

// Owns an open file, and closes it in the end.
class Descriptor {
 public:
  // Throws std::system_error for the -1 of a call that failed.
  explicit Descriptor(int number);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(); }

  int number() const { return number_; }
  void close();

 private:
  int number_;
};

// Returns false if not all could be written.
bool write_all(int descriptor, std::string_view bytes);

// Bytes as a file that needs no disk, for code that takes only files. Throws std::system_error.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes);

  // It holds in this process, and in a child until that runs another program.
  std::string path() const;

 private:
  Descriptor file_;
};

}  // namespace pb
