#pragma once

#include "common/config/live.h"
#include "common/domain/matching/lexicon.h"
#include "services/lib/search/broker_client.h"
#include "services/lib/search/judged_reply_cache.h"
#include "services/lib/search/ranking_pace.h"
#include "services/lib/search/rate_source.h"

namespace pb::search {

// What all searches of one process share: the links to the brokers, the exchange rates and the word lists. Searches
// run in a SearchGroup. The engine knows no HTTP, and is thread-safe once started. The lexicon must outlive it.
class SearchEngine final : public Lifecycle {
 public:
  // Throws ConfigError for a file of rates that cannot be read.
  SearchEngine(const config::Snapshot& settings, const matching::Lexicon& lexicon, std::optional<wire::ClientKeys> keys)
      : lexicon_(lexicon), brokers_(settings, std::move(keys)), rates_(settings->search) {}
  ~SearchEngine() override { stop(); }

  // The retailers that exist for the holder of a key, or all of them for null. Searches are read against a directory,
  // so this is the one place that keeps customers apart.
  std::shared_ptr<const RetailerDirectory> retailer_directory(const config::ApiKey* caller) const {
    auto all = brokers_.retailer_directory();
    if (caller == nullptr || caller->retailers.empty()) return all;
    return std::make_shared<const RetailerDirectory>(all->only(caller->retailers));
  }
  RateSource& rates() { return rates_; }
  std::string next_search_id() { return brokers_.next_search_id(); }

  // Takes up a changed configuration. Call it from the thread that started the engine.
  void reconfigure(const config::Config& settings) {
    rates_.reconfigure(settings.search);
    brokers_.reconfigure(settings);
  }

  void write_metrics(MetricsPage& page) {
    brokers_.write_metrics(page);
    rates_.write_metrics(page);
  }

 private:
  friend class SearchGroup;

  void on_start() override { parts_.start(); }
  void on_stop() override { parts_.stop(); }

  const matching::Lexicon& lexicon_;
  BrokerClient brokers_;
  RateSource rates_;
  RankingPace pace_;
  JudgedReplyCache judged_replies_;
  LifecycleGroup parts_{&brokers_, &rates_};
};

}  // namespace pb::search
