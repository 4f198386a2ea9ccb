#include "services/worker/sources/saved_download.h"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

#include "common/infra/base/hash.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/runtime/files.h"
#include "services/worker/sources/file_watch.h"

namespace pb::worker {
namespace {

// The copy is on the disk when this returns, so that a power cut cannot leave half a feed.
Result<void> copy_durably(const std::string& from, const std::string& to) {
  std::error_code error;
  std::filesystem::create_directories(std::filesystem::path(to).parent_path(), error);
  if (!error) std::filesystem::copy_file(from, to, error);
  if (error) return Error{cat("cannot write ", to, ": ", error.message())};
  const int file = open(to.c_str(), O_RDONLY | O_CLOEXEC);
  const bool synced = file >= 0 && fsync(file) == 0;
  const std::string cause = last_system_error();
  if (file >= 0) close(file);
  if (!synced) return Error{cat("cannot write ", to, ": ", cause)};
  return {};
}

}  // namespace

SavedDownload::SavedDownload(const std::string& state_dir, const std::string& retailer, std::string_view request)
    : path_(cat(state_dir, "/feeds/", retailer, ".feed")),
      details_path_(cat(state_dir, "/feeds/", retailer, ".details")),
      request_digest_(to_hex(stable_hash(request))) {}

std::string SavedDownload::stamp_of(const std::string& file) const {
  const FileState state = FileState::of(file);
  return cat(request_digest_, ' ', state.inode, ' ', state.size);
}

std::optional<SavedDownload::Details> SavedDownload::details() const {
  const auto text = read_file(details_path_, kMiB);
  if (!text) return std::nullopt;
  const auto lines = split(*text, '\n');
  const auto confirmed_at = lines.size() == 4 ? parse_time(lines[1]) : std::nullopt;
  if (!confirmed_at || lines[0] != stamp_of(path_)) return std::nullopt;
  return Details{std::min(*confirmed_at, utc_now()), std::string(lines[2]), std::string(lines[3])};
}

Result<void> SavedDownload::write_details(const std::string& file, const Details& details) const {
  return replace_file(details_path_, cat(stamp_of(file), '\n', format_utc(details.confirmed_at), '\n', details.etag,
                                         '\n', details.last_modified));
}

Result<void> SavedDownload::save(const std::string& download, const Details& details) const {
  const std::string draft = cat(path_, '.', unique_id());
  Result<void> saved = copy_durably(download, draft);
  if (saved) saved = write_details(draft, details);
  if (saved && std::rename(draft.c_str(), path_.c_str()) != 0)
    saved = Error{cat("cannot write ", path_, ": ", last_system_error())};
  if (!saved) unlink(draft.c_str());
  return saved;
}

Result<void> SavedDownload::confirm(const Details& details) const {
  const auto known = this->details();
  if (!known || known->etag != details.etag || known->last_modified != details.last_modified) return {};
  return write_details(path_, details);
}

}  // namespace pb::worker
