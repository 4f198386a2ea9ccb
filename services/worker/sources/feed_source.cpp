#include <sys/stat.h>

#include <cstdio>

#include "common/infra/base/text.h"
#include "common/infra/http/url.h"
#include "common/infra/runtime/files.h"
#include "services/worker/feed/feed.h"
#include "services/worker/fetch/shop_client.h"
#include "services/worker/sources/kinds.h"

namespace pb::worker {
namespace {

// A file with no name, so that not even a crash leaves it behind.
class Download {
 public:
  Download() : file_(std::tmpfile()) {
    if (file_ == nullptr) throw SourceError("cannot create a temporary file: " + last_system_error());
  }
  Download(const Download&) = delete;
  Download& operator=(const Download&) = delete;
  ~Download() { std::fclose(file_); }

  bool write(std::string_view piece) {
    return std::fwrite(piece.data(), 1, piece.size(), file_) == piece.size() && std::fflush(file_) == 0;
  }
  std::string path() const { return cat("/proc/self/fd/", fileno(file_)); }

 private:
  std::FILE* file_;
};

UtcTime modified_at(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? std::min(UtcTime(Seconds(status.st_mtime)), utc_now()) : utc_now();
}

class FeedSource final : public Source {
 public:
  FeedSource(const config::Retailer& retailer, SourceRuntime& runtime)
      : retailer_(retailer),
        settings_(std::get<config::FeedSettings>(retailer.source)),
        runtime_(runtime),
        shop_(runtime.client(), retailer) {}

  Task<SourceReport> read(SourceRequest& call) override {
    if (!call.sample_path.empty()) return read_local(call.sample_path, call);
    return http::is_web_url(settings_.source) ? download(call) : read_local(settings_.source, call);
  }

  // A file that is still being written has another version at every look.
  bool has_changed() override {
    if (http::is_web_url(settings_.source)) return false;
    const std::string before = std::exchange(version_seen_, file_version(settings_.source));
    return version_seen_ == before && version_seen_ != version_read_;
  }

 private:
  Task<SourceReport> read_local(const std::string& path, SourceRequest& call) {
    version_read_ = file_version(path);
    SourceReport reading{.observed_at = modified_at(path), .version = version_read_};
    reading.unchanged = !reading.version.empty() && reading.version == call.known_version;
    if (!reading.unchanged) reading.notes = co_await parse(path, call);
    co_return reading;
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
    Download file;
    ShopRequest request = conditional_request(call.known_version);
    request.fetch.sink = [&](std::string_view piece) { return file.write(piece); };
    const http::Fetched reply = co_await shop_.fetch(request, call.budget);
    throw_if_throttled(reply);
    SourceReport reading{.version = call.known_version,
                         .unchanged = reply.status == 304 && !call.known_version.empty()};
    if (reading.unchanged) co_return reading;
    if (reply.status != 200) throw SourceError(cat("the download failed with HTTP ", reply.status));
    reading.version = cat(reply.header("ETag"), '\n', reply.header("Last-Modified"));
    const std::string path = file.path();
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
  std::string version_seen_;
  std::string version_read_;
};

}  // namespace

std::unique_ptr<Source> make_feed_source(const config::Retailer& retailer, SourceRuntime& runtime) {
  return std::make_unique<FeedSource>(retailer, runtime);
}

}  // namespace pb::worker
