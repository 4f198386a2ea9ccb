#pragma once

#include <memory>
#include <mutex>

#include "common/config/config.h"
#include "common/domain/money/rates.h"
#include "common/infra/base/result.h"
#include "common/infra/http/client.h"
#include "common/infra/runtime/metrics.h"

namespace pb::search {

// Reads the ECB's XML. Of several days, the latest counts.
Result<Rates> read_ecb_rates(std::string_view text);

// Keeps exchange rates fresh from a file or URL. After a failed refresh, the last good copy stays.
class RateSource final : public Lifecycle {
 public:
  // Throws ConfigError for a file that holds no rates. A URL that fails is tried again.
  explicit RateSource(const config::Search& settings);
  ~RateSource() override { stop(); }

  // These are thread-safe.
  std::shared_ptr<const Rates> current() const;
  void write_metrics(MetricsPage& page) const;

 private:
  void on_start() override;
  void on_stop() override;
  void refresh();
  Result<Rates> read_rates_file();
  void adopt(Result<Rates> rates);

  const config::Search& settings_;
  EventLoop loop_;
  http::Client client_{loop_};
  Timer timer_{loop_, [this] { refresh(); }};
  std::string file_version_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Rates> rates_;
  std::uint64_t failures_ = 0;
};

}  // namespace pb::search
