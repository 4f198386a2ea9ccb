#include "services/cli/add/sample.h"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

#include "common/infra/base/handle.h"
#include "common/infra/base/text.h"
#include "common/infra/runtime/files.h"
#include "services/worker/reading/source_error.h"

namespace pb::adding {

Sample Sample::holding(std::string_view content) {
  std::string name = std::filesystem::temp_directory_path() / "pricebuster-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor >= 0) {
    unlink(name.c_str());
    Handle<std::FILE, std::fclose> file(fdopen(descriptor, "wb"));
    Sample sample(cat("/proc/self/fd/", descriptor), std::move(file));
    if (sample.append(content)) return sample;
  }
  throw worker::SourceError("cannot write a temporary file: " + last_system_error());
}

bool Sample::append(std::string_view piece) const {
  return piece.empty() ||
         (std::fwrite(piece.data(), 1, piece.size(), file_.get()) == piece.size() && std::fflush(file_.get()) == 0);
}

}  // namespace pb::adding
