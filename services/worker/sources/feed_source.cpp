#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "common/infra/base/text.h"
#include "common/infra/http/url.h"
#include "common/infra/runtime/files.h"
#include "services/worker/feed/feed.h"
#include "services/worker/fetch/shop_client.h"
#include "services/worker/sources/file_watch.h"
#include "services/worker/sources/kinds.h"
#include "services/worker/sources/saved_download.h"

namespace pb::worker {
namespace {

// A file with no name, so that not even a crash leaves it behind.
class Download {
 public:
  Download() {
    const char* chosen = std::getenv("TMPDIR");  // NOLINT(concurrency-mt-unsafe): nothing changes the environment.
    const std::string folder = chosen == nullptr || *chosen == '\0' ? "/tmp" : chosen;
    std::string name = folder + "/pricebuster-XXXXXX";
    const int descriptor = mkostemp(name.data(), O_CLOEXEC);
    if (descriptor < 0) throw SourceError(cat("cannot create a temporary file in ", folder, ": ", last_system_error()));
    unlink(name.c_str());
    file_ = fdopen(descriptor, "wb");
  }
  Download(const Download&) = delete;
  Download& operator=(const Download&) = delete;
  ~Download() { std::fclose(file_); }

  bool write(std::string_view piece) {
    const bool is_written =
        std::fwrite(piece.data(), 1, piece.size(), file_) == piece.size() && std::fflush(file_) == 0;
    if (!is_written) error_ = last_system_error();
    return is_written;
  }
  // Why a write failed; empty if none has.
  const std::string& error() const { return error_; }
  std::string path() const { return cat("/proc/self/fd/", fileno(file_)); }

 private:
  std::FILE* file_ = nullptr;
  std::string error_;
};

UtcTime modified_at(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? std::min(UtcTime(Seconds(status.st_mtime)), utc_now()) : utc_now();
}

std::string request_text(const config::FeedSettings& settings) {
  std::string text = settings.source;
  for (const auto& [name, value] : settings.headers) text += cat('\n', name, ':', value);
  return text;
}

// Reads a feed from a file, or downloads it when it has changed.
class FeedSource final : public Source {
 public:
  FeedSource(const config::Retailer& retailer, SourceRuntime& runtime)
      : retailer_(retailer),
        settings_(std::get<config::FeedSettings>(retailer.source)),
        runtime_(runtime),
        shop_(runtime.client(), retailer),
        saved_(runtime.state_dir(), retailer.name, request_text(settings_)) {}

  Task<SourceReport> read(SourceRequest& call) override {
    if (!call.sample_path.empty()) return read_local(call.sample_path, call);
    if (!http::is_web_url(settings_.source)) return read_local(settings_.source, call);
    auto kept = call.accepts_saved_copy ? saved_.details() : std::nullopt;
    return kept ? read_saved(std::move(*kept), call) : download(call);
  }

  bool has_changed() override {
    return !http::is_web_url(settings_.source) && watch_.is_due(FileState::of(settings_.source));
  }

 private:
  Task<SourceReport> read_local(const std::string& path, SourceRequest& call) {
    const FileState before = FileState::of(path);
    watch_.note_read(before);
    if (access(path.c_str(), R_OK) != 0)
      throw SourceError(cat("cannot read ", path.substr(path.rfind('/') + 1), ": ", last_system_error()));
    SourceReport reading{.observed_at = modified_at(path), .version = before.version};
    reading.written_at = reading.observed_at;
    reading.unchanged = !reading.version.empty() && reading.version == call.known_version;
    if (reading.unchanged) co_return reading;
    reading.notes = co_await parse(path, call);
    // A file that was renamed over this one does no harm, as the one that was opened stayed whole.
    if (const FileState after = FileState::of(path); after.inode == before.inode && after.size != before.size)
      throw SourceError("the file was being written while it was read");
    co_return reading;
  }

  Task<SourceReport> read_saved(SavedDownload::Details kept, SourceRequest& call) {
    SourceReport reading{.observed_at = kept.confirmed_at, .version = cat(kept.etag, '\n', kept.last_modified)};
    reading.is_saved_copy = true;
    reading.written_at = http::parse_http_date(kept.last_modified);
    reading.notes = co_await parse(saved_.path(), call);
    co_return reading;
  }

  static SavedDownload::Details details_of(const SourceReport& reading) {
    const auto validators = split(reading.version, '\n');
    return {reading.observed_at, std::string(validators.front()), std::string(validators.back())};
  }

  // A version is the ETag and the Last-Modified date, a line each.
  ShopRequest conditional_request(std::string_view version) const {
    ShopRequest request{.fetch = {.url = settings_.source, .headers = settings_.headers, .bytes_max = kFeedBytesMax}};
    const auto validators = split(version, '\n');
    if (!validators.front().empty()) request.fetch.headers.emplace_back("If-None-Match", validators.front());
    if (!validators.back().empty()) request.fetch.headers.emplace_back("If-Modified-Since", validators.back());
    return request;
  }

  Task<SourceReport> download(SourceRequest& call) {
    const auto file = std::make_shared<Download>();
    ShopRequest request = conditional_request(call.known_version);
    request.fetch.sink = [&](std::string_view piece) { return file->write(piece); };
    http::Fetched reply;
    try {
      reply = co_await shop_.fetch(request, call.budget);
    } catch (const SourceError&) {
      if (file->error().empty()) throw;
      throw SourceError(cat("cannot keep the download in the folder that TMPDIR names: ", file->error()));
    }
    throw_if_throttled(reply);
    SourceReport reading{.version = call.known_version,
                         .unchanged = reply.status == 304 && !call.known_version.empty()};
    if (reading.unchanged) {
      reading.save_copy = [this, details = details_of(reading)] { return saved_.confirm(details); };
      co_return reading;
    }
    if (reply.status != 200) throw SourceError(cat("the download failed with HTTP ", reply.status));
    reading.version = cat(reply.header("ETag"), '\n', reply.header("Last-Modified"));
    reading.written_at = http::parse_http_date(reply.header("Last-Modified"));
    reading.save_copy = [this, file, details = details_of(reading)] { return saved_.save(file->path(), details); };
    const std::string path = file->path();
    reading.notes = co_await parse(path, call);
    co_return reading;
  }

  Task<Notes> parse(const std::string& path, SourceRequest& call) {
    Notes notes;
    const SourceRuntime::Work work = [&](const SourceRuntime::Cancelled& cancelled) {
      notes = read_feed(path, retailer_, [&](Offer offer) {
        if (cancelled) throw SourceError("the worker is stopping");
        call.sink(std::move(offer));
      });
    };
    co_await runtime_.run_blocking(work);
    co_return notes;
  }

  const config::Retailer& retailer_;
  const config::FeedSettings& settings_;
  SourceRuntime& runtime_;
  ShopClient shop_;
  const SavedDownload saved_;
  FileWatch watch_;
};

}  // namespace

std::unique_ptr<Source> make_feed_source(const config::Retailer& retailer, SourceRuntime& runtime) {
  return std::make_unique<FeedSource>(retailer, runtime);
}

}  // namespace pb::worker
