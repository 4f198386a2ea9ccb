#include "services/frontend/search_stats.h"

#include "common/infra/base/text.h"

namespace pb::frontend {

void SearchStats::on_finished(const search::SearchResult& result, std::string_view key_name, TimePoint now) {
  const MutexLock lock(mutex_);
  ++(result.complete() ? complete_ : partial_);
  empty_ += result.ranking.offers.empty() ? 1U : 0U;
  if (!key_name.empty()) ++by_key_[std::string(key_name)];
  missed_deadlines_ += now > result.deadline() ? 1U : 0U;
  malformed_bodies_ += result.malformed;
  latency_.add(now - result.arrival);
  for (std::size_t i = 0; i < result.reports.size(); ++i) {
    const search::RetailerReport& report = result.reports[i];
    Retailer& retailer = retailers_[result.options.retailers()[i]];
    ++retailer.outcomes.at(static_cast<std::size_t>(report.status));
    retailer.latency.add(report.elapsed);
  }
}

void SearchStats::on_abandoned() {
  const MutexLock lock(mutex_);
  ++abandoned_;
}

void SearchStats::on_refused(int http_status) {
  const MutexLock lock(mutex_);
  ++refused_[http_status];
}

void SearchStats::write_metrics(MetricsPage& page, const search::RetailerDirectory& directory) {
  write_retailer_metrics(page, directory);
  const MutexLock lock(mutex_);
  constexpr MetricsPage::Name kSearches = {"searches_total", "Searches that were started."};
  page.counter(kSearches, complete_, {{"result", "complete"}});
  page.counter(kSearches, partial_, {{"result", "partial"}});
  page.counter(kSearches, abandoned_, {{"result", "abandoned"}});
  page.counter({"empty_searches_total", "Answers without a winner."}, empty_);
  for (const auto& [key, count] : by_key_)
    page.counter({"key_searches_total", "Answers, by the name of their API key."}, count, {{"key", key}});
  page.counter({"missed_deadlines_total", "Answers that were ready after their deadline."}, missed_deadlines_);
  page.histogram({"search_duration_seconds", "From a request's arrival to its answer."}, latency_);
  page.dropped_messages("malformed_body", malformed_bodies_);
  for (const auto& [status, count] : refused_) {
    page.counter({"refused_searches_total", "Searches refused, by HTTP status."}, count, {{"code", cat(status)}});
  }
  std::erase_if(retailers_, [&](const auto& named) { return directory.find(named.first) == nullptr; });
}

void SearchStats::write_retailer_metrics(MetricsPage& page, const search::RetailerDirectory& directory) {
  const MutexLock lock(mutex_);
  for (const auto& [name, listed] : directory.retailers()) {
    const Retailer& retailer = retailers_[name];
    const MetricsPage::Labels labels = {{"retailer", name}};
    page.gauge({"retailer_workers", "Workers at the retailer's home broker."},
               static_cast<std::size_t>(listed.entry.workers), labels);
    page.gauge({"retailer_queued", "Calls waiting at the retailer's home broker."},
               static_cast<std::size_t>(listed.entry.queued), labels);
    const bool is_stale = listed.entry.state == wire::RetailerState::kStale;
    page.gauge({"retailer_stale", "1 while its feed cannot be refreshed."}, std::size_t{is_stale ? 1U : 0U}, labels);
    page.gauge({"retailer_failing", "1 after a failed call, or while its feed has no offers."},
               std::size_t{listed.entry.failing ? 1U : 0U}, labels);
    page.histogram({"retailer_duration_seconds", "From a search's arrival to the retailer's outcome."},
                   retailer.latency, labels);
    for (std::size_t status = 0; status < kFinalStatusCount; ++status) {
      page.counter({"retailer_outcomes_total", "Statuses given in answers."}, retailer.outcomes.at(status),
                   {{"retailer", name}, {"status", kStatusNames.all.at(status)}});
    }
  }
}

}  // namespace pb::frontend
