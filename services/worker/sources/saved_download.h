#pragma once

#include <optional>
#include <string>

#include "common/infra/base/result.h"
#include "common/infra/base/time.h"

namespace pb::worker {

// A feed's last good download in the state folder, so that a restart neither loses it nor has to fetch it again.
// Workers may share the folder. It only holds paths, so any thread may use it.
class SavedDownload {
 public:
  struct Details {
    // When the shop last said that this copy is current.
    UtcTime confirmed_at;
    std::string etag;
    std::string last_modified;
  };

  // `request` is text that differs for every request that could give another feed.
  SavedDownload(const std::string& state_dir, const std::string& retailer, std::string_view request);

  const std::string& path() const { return path_; }
  // Nothing unless a whole copy for this request is there.
  std::optional<Details> details() const;
  Result<void> save(const std::string& download, const Details& details) const;
  // Notes that the copy is still current, if it is the one with these validators.
  Result<void> confirm(const Details& details) const;

 private:
  Result<void> write_details(const std::string& file, const Details& details) const;
  // Ties the details to the request, and to the very file that they were written for.
  std::string stamp_of(const std::string& file) const;

  std::string path_;
  std::string details_path_;
  std::string request_digest_;
};

}  // namespace pb::worker
