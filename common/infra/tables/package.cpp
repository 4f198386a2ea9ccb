#include "common/infra/tables/package.h"

#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>

#include <algorithm>
#include <filesystem>
#include <memory>

#include "common/infra/base/handle.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"

namespace pb::tables {
namespace {

constexpr std::size_t kMembersMax = 10'000;
// Small files may pack as tightly as they like.
constexpr std::uintmax_t kAnyRatioBytes = 32 * kMiB;

using Archive = std::shared_ptr<archive>;

[[noreturn]] void fail(const Archive& source) {
  const char* message = archive_error_string(source.get());
  throw ReadError(
      cat("it cannot be read, or is damaged or cut off: ", message == nullptr ? "no reason given" : tidy(message)));
}

Archive open_archive(const std::string& path) {
  Archive source(archive_read_new(), archive_read_free);
  archive_read_support_filter_gzip(source.get());
  archive_read_support_format_zip(source.get());
  archive_read_support_format_raw(source.get());
  archive_read_support_format_empty(source.get());
  if (archive_read_open_filename(source.get(), path.c_str(), 64 * kKiB) != ARCHIVE_OK) fail(source);
  return source;
}

// Null at the end.
archive_entry* next_member(const Archive& source) {
  archive_entry* entry = nullptr;
  const int status = archive_read_next_header(source.get(), &entry);
  if (status < ARCHIVE_WARN) fail(source);
  return status == ARCHIVE_EOF ? nullptr : entry;
}

// A name that the locale cannot show is not given, so a member is then known by its number.
std::string name_of(archive_entry* entry, std::size_t number) {
  const char* name = archive_entry_pathname(entry);
  return name == nullptr ? cat("file ", number) : name;
}

std::string member_key(std::string_view name) { return to_lower(replace_all(name, "\\", "/")); }

}  // namespace

Package::Package(std::string path) : path_(std::move(path)) {
  std::error_code error;
  size_ = std::filesystem::file_size(path_, error);
  if (error) throw ReadError("it cannot be read: " + error.message());
  if (size_ == 0) throw ReadError("it is empty");
  if (size_ > kFeedBytesMax) throw ReadError(cat("it is larger than the limit of ", kFeedBytesMax / kMiB, " MiB"));
  check_gzip();
  const Archive source = open_archive(path_);
  for (std::size_t number = 1; archive_entry* entry = next_member(source); ++number) {
    if (archive_format(source.get()) == ARCHIVE_FORMAT_RAW) break;
    if (number > kMembersMax) throw ReadError(cat("it holds more than the limit of ", kMembersMax, " files"));
    if (archive_entry_filetype(entry) == AE_IFREG) members_.push_back(name_of(entry, number));
  }
}

void Package::count_unpacked(std::uintmax_t bytes) const {
  if (bytes <= std::clamp<std::uintmax_t>(size_ * kPackingRatioMax, kAnyRatioBytes, kUnpackedBytesMax)) return;
  throw ReadError(cat("it unpacks to more than the limit of ", kPackingRatioMax, " times its size, or ",
                      kUnpackedBytesMax / kMiB, " MiB"));
}

// libarchive ignores gzip's checksum, so zlib reads the file through first.
void Package::check_gzip() const {
  const Handle<gzFile_s, gzclose> file(gzopen(path_.c_str(), "rbe"));
  if (!file || gzdirect(file.get()) != 0) return;
  std::string block(64 * kKiB, '\0');
  std::uintmax_t total = 0;
  while (const std::size_t count = gzfread(block.data(), 1, block.size(), file.get())) count_unpacked(total += count);
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status == Z_BUF_ERROR) throw ReadError("it is a gzip file that is cut off");
  if (status != Z_OK) throw ReadError("it is a damaged gzip file, whose content does not fit its checksum");
}

bool Package::holds(std::string_view member) const {
  return std::ranges::find(members_, member_key(member), member_key) != members_.end();
}

Read Package::open(std::string_view member) const {
  const Archive source = open_archive(path_);
  const std::string key = member_key(member);
  archive_entry* entry = next_member(source);
  for (std::size_t number = 1; entry != nullptr && !key.empty() && member_key(name_of(entry, number)) != key; ++number)
    entry = next_member(source);
  if (entry == nullptr) throw ReadError(member.empty() ? "it is empty" : cat("it lacks its part ", quote(member)));
  return [this, source, total = std::uintmax_t{0}](std::span<char> out) mutable {
    const la_ssize_t count = archive_read_data(source.get(), out.data(), out.size());
    if (count < 0) fail(source);
    count_unpacked(total += static_cast<std::uintmax_t>(count));
    return static_cast<std::size_t>(count);
  };
}

Read Package::open_content() const {
  if (members_.empty()) return open("");
  std::vector<std::string> files = members_;
  std::erase_if(files, [](const std::string& path) {
    const std::string name = to_lower(path.substr(path.rfind('/') + 1));
    return name.starts_with('.') || name.starts_with("readme") || name.starts_with("licen") || name == "thumbs.db";
  });
  if (files.size() == 1) return open(files.front());
  files.resize(std::min<std::size_t>(files.size(), 10));
  throw ReadError(cat("a zip must hold one list, and this one holds ", files.empty() ? "none" : join(files, ", ")));
}

}  // namespace pb::tables
