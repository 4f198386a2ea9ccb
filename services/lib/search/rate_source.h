#pragma once

#include <atomic>
#include <memory>

#include "common/config/config.h"
#include "common/infra/base/backoff.h"
#include "common/infra/base/mutex.h"
#include "common/infra/http/client.h"
#include "common/infra/runtime/metrics.h"
#include "services/lib/search/ecb_rates.h"

namespace pb::search {

// Keeps exchange rates fresh from a file or URL, on a thread of its own. A URL is first fetched when a search needs
// rates. The last good copy stays until a newer one has been read. The engine owns it, and any thread may call it.
class RateSource final : public Lifecycle {
 public:
  // Throws ConfigError for a file that holds no usable rates.
  explicit RateSource(config::Search settings);
  ~RateSource() override { stop(); }

  // The rates in use stay until those of a new source have been read. Call it from the thread that started it.
  void reconfigure(const config::Search& settings);
  std::shared_ptr<const Rates> current() const;
  // False until the first fetch of a URL has ended, well or not.
  bool has_tried() const { return has_tried_; }
  // Starts that fetch unless it has begun, and calls `done` on the source's thread once it has ended.
  void fetch_first(std::function<void()> done);
  void write_metrics(MetricsPage& page) const;

 private:
  void on_start() override;
  void on_stop() override { loop_.stop(); }
  void refresh();
  void fetch(const std::string& url, int redirects_left, TimePoint deadline);
  void on_fetched(const http::Fetched& fetched);
  Result<void> load_file();
  Result<void> adopt(std::string_view text);
  void publish();
  void change_source();
  void count_failure(const Error& error);

  config::Search settings_;
  bool is_url_;
  // Grows when the source changes, so that a fetch of the old one is ignored.
  std::uint64_t source_number_ = 0;
  // Without `extra_rates`.
  Rates read_;
  EventLoop loop_;
  http::Client client_{loop_};
  Timer timer_{loop_, [this] { refresh(); }};
  Backoff retry_;
  std::string file_version_;
  std::optional<UtcTime> date_;
  std::vector<std::function<void()>> awaiting_first_;
  std::atomic<bool> has_tried_;
  std::atomic<std::uint64_t> failures_ = 0;
  mutable Mutex mutex_;
  std::shared_ptr<const Rates> rates_ GUARDED_BY(mutex_);
};

}  // namespace pb::search
