#include "services/worker/feed/package.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <filesystem>
#include <memory>

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "services/worker/reading/source_error.h"

namespace pb::worker {
namespace {

constexpr std::size_t kMembersMax = 10'000;
// Small files may pack as tightly as they like.
constexpr std::uintmax_t kAnyRatioBytes = 32 * kMiB;

using Archive = std::shared_ptr<archive>;

[[noreturn]] void fail(const Archive& source) {
  const char* message = archive_error_string(source.get());
  throw SourceError(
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

}  // namespace

Package::Package(std::string path) : path_(std::move(path)) {
  std::error_code error;
  size_ = std::filesystem::file_size(path_, error);
  if (error) throw SourceError("it cannot be read: " + error.message());
  if (size_ == 0) throw SourceError("it is empty");
  if (size_ > kFeedBytesMax) throw SourceError(cat("it is larger than the limit of ", kFeedBytesMax / kMiB, " MiB"));
  const Archive source = open_archive(path_);
  for (std::size_t number = 1; archive_entry* entry = next_member(source); ++number) {
    if (archive_format(source.get()) == ARCHIVE_FORMAT_RAW) break;
    if (number > kMembersMax) throw SourceError(cat("it holds more than the limit of ", kMembersMax, " files"));
    if (archive_entry_filetype(entry) == AE_IFREG) members_.push_back(name_of(entry, number));
  }
}

xml::Read Package::open(const std::string& member) const {
  const Archive source = open_archive(path_);
  archive_entry* entry = next_member(source);
  for (std::size_t number = 1; entry != nullptr && !member.empty() && name_of(entry, number) != member; ++number) {
    entry = next_member(source);
  }
  if (entry == nullptr) throw SourceError(member.empty() ? "it is empty" : cat("it lacks its part ", quote(member)));
  const std::uintmax_t bytes_max =
      std::clamp<std::uintmax_t>(size_ * kPackingRatioMax, kAnyRatioBytes, kUnpackedBytesMax);
  return [source, bytes_max, total = std::uintmax_t{0}](std::span<char> out) mutable {
    const la_ssize_t count = archive_read_data(source.get(), out.data(), out.size());
    if (count < 0) fail(source);
    total += static_cast<std::uintmax_t>(count);
    if (total > bytes_max) {
      throw SourceError(cat("it unpacks to more than the limit of ", kPackingRatioMax, " times its size, or ",
                            kUnpackedBytesMax / kMiB, " MiB"));
    }
    return static_cast<std::size_t>(count);
  };
}

}  // namespace pb::worker
