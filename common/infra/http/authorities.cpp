#include "common/infra/http/authorities.h"

#include <curl/curl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/runtime/files.h"

namespace pb::http {
namespace {

std::string variable_or(const char* name, const char* fallback) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing changes the environment.
  if (value != nullptr && *value != '\0') return value;
  return fallback == nullptr ? "" : fallback;
}

// OpenSSL trusts only the files of a folder that are named by their hash, such as "5ad8a5d6.0".
bool is_named_by_hash(std::string_view name) {
  return name.find_first_not_of("0123456789abcdef") == 8 && name[8] == '.' && all_digits(name.substr(9));
}

void add_folder(std::string_view folder, std::string& bundle) {
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (!is_named_by_hash(entry.path().filename().string())) continue;
    const auto certificate = read_file(entry.path().string(), kMiB);
    if (certificate && !contains(bundle, trim(*certificate))) bundle += cat('\n', *certificate);
  }
}

// libcurl parses a file of authorities once for all its connections, but only if it is not also given a folder.
std::string gather_authorities() {
  const curl_version_info_data* system = curl_version_info(CURLVERSION_NOW);
  std::string file = variable_or("SSL_CERT_FILE", system->cainfo);
  auto bundle = file.empty() ? std::string() : read_file(file, kReplyBytesMax);
  // Each connection then fails, with a message about this file.
  if (!bundle) return file;
  const std::size_t size = bundle->size();
  const std::string folders = variable_or("SSL_CERT_DIR", system->capath);
  for (const std::string_view folder : split_any(folders, ":")) add_folder(folder, *bundle);
  if (bundle->size() == size) return file;
  // It stays open for as long as the process runs.
  const int joined = memfd_create("authorities", MFD_CLOEXEC);
  const bool is_written = write(joined, bundle->data(), bundle->size()) == static_cast<ssize_t>(bundle->size());
  return is_written ? cat("/proc/self/fd/", joined) : file;
}

}  // namespace

const std::string& authorities_file() {
  static const std::string path = gather_authorities();
  return path;
}

}  // namespace pb::http
