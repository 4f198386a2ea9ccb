#include "common/infra/runtime/memory_file.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "common/infra/base/text.h"

namespace pb {

Descriptor::Descriptor(int number) : number_(number) {
  if (number < 0) throw std::system_error(errno, std::generic_category(), "cannot open a file");
}

void Descriptor::close() {
  if (number_ >= 0) ::close(std::exchange(number_, -1));
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

MemoryFile::MemoryFile(std::string_view bytes) : file_(memfd_create("pricebuster", MFD_CLOEXEC)) {
  if (!write_all(file_.number(), bytes)) throw std::system_error(errno, std::generic_category(), "cannot fill a file");
}

std::string MemoryFile::path() const { return cat("/proc/self/fd/", file_.number()); }

}  // namespace pb
