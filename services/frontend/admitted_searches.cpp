#include "services/frontend/admitted_searches.h"

namespace pb::frontend {
namespace {

// Nothing interrupts a thread when its client leaves, so it has to look. It looks less often as the search goes on.
constexpr Millis kFirstClientCheck = 200ms;
constexpr Millis kLastClientCheck = 1s;
// With thousands of searches open, that looking would cost them their deadlines.
constexpr Millis kCrowdedClientCheck = 5s;
// Proxies and firewalls drop a connection that is silent for long.
constexpr Duration kKeepAliveInterval = 5s;

}  // namespace

AdmittedSearches::AdmittedSearches(const Services& services, Admission::Place place, const http::Request& request,
                                   const config::ApiKey* caller, bool reports_every_reply)
    : services_(services),
      place_(std::move(place)),
      arrival_(request.arrival),
      client_left_(request.client_left),
      key_name_(caller == nullptr ? "" : caller->name),
      group_(services.engine, reports_every_reply),
      client_checks_(place_.open_before >= Admission::kCrowd ? Backoff(kCrowdedClientCheck, kCrowdedClientCheck)
                                                             : Backoff(kFirstClientCheck, kLastClientCheck)),
      next_keep_alive_(arrival_ + kKeepAliveInterval) {}

AdmittedSearches::~AdmittedSearches() {
  for (; unanswered_ > 0; --unanswered_) services_.stats.on_abandoned();
}

std::string AdmittedSearches::open(search::SearchOptions options) {
  ++unanswered_;
  const Duration margin = Admission::margin_for(place_.open_before, options.deadline());
  return group_.open(std::move(options), arrival_, margin);
}

std::optional<search::SearchGroup::Progress> AdmittedSearches::advance(const http::Response::Write& write) {
  if (write && Clock::now() >= next_keep_alive_) {
    next_keep_alive_ = Clock::now() + kKeepAliveInterval;
    if (!write(": waiting\n\n")) return std::nullopt;
  }
  search::SearchGroup::Progress progress = group_.advance(Clock::now() + client_checks_.next());
  const bool has_waited_long = !group_.empty() && Clock::now() - arrival_ >= kFirstClientCheck;
  if (has_waited_long && client_left_()) return std::nullopt;
  return progress;
}

void AdmittedSearches::count_answered(const search::SearchResult& result) {
  --unanswered_;
  const TimePoint now = Clock::now();
  // Background work waits on purpose, and the searches of one call wait for each other.
  if (!result.options.is_background() && place_.count() == 1) {
    const std::size_t known = services_.engine.retailer_directory(nullptr)->retailers().size();
    services_.admission.learn(
        {place_.open_before, result.options.deadline(), now - result.arrival, time_queued(result, known, now)}, now);
  }
  services_.stats.on_finished(result, key_name_, now);
  const log::Level level = services_.logs_searches ? log::Level::kInfo : log::Level::kDebug;
  if (!log::enabled(level)) return;
  const ranking::Ranking& ranking = result.ranking;
  const ranking::Entry* best = ranking.offers.empty() ? nullptr : ranking.offers.front();
  const auto slowest = std::ranges::max_element(result.reports, {}, &search::RetailerReport::elapsed);
  const auto slowest_at = static_cast<std::size_t>(slowest - result.reports.begin());
  log::write(level, "answered",
             {{"search_id", result.id},
              {"key", key_name_},
              {"query", result.options.query().text()},
              {"offers", cat(ranking.offers.size())},
              {"winner", best == nullptr ? ""
                                         : cat(best->source->retailer, ' ',
                                               Money{best->total.value_or(Decimal()), ranking.currency}.to_string())},
              {"complete", result.complete() ? "true" : "false"},
              {"elapsed_ms", cat(to_millis(now - result.arrival).count())},
              {"slowest", result.reports.empty() ? "" : result.options.retailers()[slowest_at]}});
}

Duration time_queued(const search::SearchResult& result, std::size_t retailers_known, TimePoint now) {
  Duration last_reply{};
  Duration shortest_wait = Duration::max();
  for (const search::RetailerReport& report : result.reports) {
    last_reply = std::max(last_reply, report.elapsed);
    if (report.status == Status::kOk)
      shortest_wait = std::min<Duration>(shortest_wait, report.elapsed - report.call_time);
  }
  const bool speaks_for_all = result.reports.size() == retailers_known && retailers_known > 1;
  if (!speaks_for_all || shortest_wait == Duration::max()) shortest_wait = {};
  return result.reports.empty() ? Duration{} : shortest_wait + (now - result.arrival - last_reply);
}

}  // namespace pb::frontend
