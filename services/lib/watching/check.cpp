#include "services/lib/watching/check.h"

#include "common/domain/alerting/schedule.h"
#include "common/infra/base/limits.h"
#include "services/lib/search/offer_json.h"
#include "services/lib/store/points.h"
#include "services/lib/watching/wording.h"

namespace pb::watching {
namespace {

// A history must not run backwards when another machine's clock is behind.
UtcTime time_for(const store::Watch& watch) { return std::max(utc_now(), watch.checked_at.value_or(UtcTime())); }

std::string problems_in(const alerting::Reading& reading) {
  std::vector<std::string> problems;
  for (const alerting::SourceReading& source : reading) {
    if (!source.was_read()) problems.push_back(cat(source.source, ": ", source.detail));
  }
  return std::string(clip(join(problems, "; "), 4 * kDetailBytesMax));
}

}  // namespace

// Nothing is known of the time in which no watcher ran, so the chart gets a gap there.
Check::Check(store::Watch watch) : watch_(std::move(watch)) {
  const Seconds every = watch_.definition.every;
  if (watch_.checked_at && utc_now() - *watch_.checked_at > 3 * every + 1h)
    gap_ = alerting::end_lines(watch_.memory, *watch_.checked_at + every);
}

bool Check::take(std::string page, search::SearchResult result) {
  findings_.add(std::move(page), std::move(result));
  return findings_.size() == search_count_;
}

Result<bool, store::StoreError> Check::conclude(store::Store& store, bool brokers_up) {
  if (!watch_.currency) watch_.currency = findings_.currency(watch_.definition);
  reading_ = findings_.reading(watch_, brokers_up);
  if (first_reading_) reading_ = alerting::reconcile(*first_reading_, std::move(reading_));
  problem_ = problems_in(reading_);
  time_ = time_for(watch_);
  if (const auto decided = decide(store); !decided) return decided.error();
  if (decision_.alerts.empty() || first_reading_) return true;
  first_reading_ = std::move(reading_);
  first_findings_ = std::exchange(findings_, {});
  return false;
}

// The history is read only when the price has fallen, which few checks find.
Result<void, store::StoreError> Check::decide(store::Store& store) {
  const alerting::Rules& rules = watch_.definition.alert;
  decision_ = alerting::decide(rules, watch_.memory, reading_, std::nullopt, time_);
  if (!decision_.has_fallen || !rules.lowest_in_days) return {};
  const auto lowest = store.read([&](sql::Session& session) {
    return store::lowest_total(session, watch_, time_ - std::chrono::days(*rules.lowest_in_days));
  });
  if (!lowest) return lowest.error();
  decision_ = alerting::decide(rules, watch_.memory, reading_, *lowest, time_);
  return {};
}

void Check::give_up(std::string problem) {
  problem_ = std::move(problem);
  time_ = time_for(watch_);
  reading_.clear();
  decision_ = alerting::decide(watch_.definition.alert, watch_.memory, reading_, std::nullopt, time_);
  decision_.memory.retries = watch_.memory.retries + 1;
}

Findings::Located Check::locate(const alerting::Candidate& candidate) const {
  const auto located = findings_.locate(candidate);
  return located ? *located : first_findings_.locate(candidate).value();
}

std::optional<store::Watch> Check::commit(sql::Session& session) const {
  store::Watch watch = watch_;
  watch.memory = decision_.memory;
  watch.problem = problem_;
  watch.checked_at = time_;
  if (!watch.definition.paused)
    watch.next_check_at = alerting::next_check_at(watch.id, watch.definition.every, watch.memory.retries, time_);
  std::vector<alerting::Point> points = gap_;
  points.insert(points.end(), decision_.points.begin(), decision_.points.end());
  watch.last_point += std::ssize(points);
  watch.best.clear();
  if (decision_.best) {
    json::Writer out;
    const auto [entry, ranking] = locate(*decision_.best);
    search::write_entry(out, entry, ranking);
    watch.best = out.take();
  }
  if (!store::update_watch(session, watch)) return std::nullopt;
  store::insert_points(session, watch.id, watch_.last_point + 1, points);
  for (const alerting::Alert& decided : decision_.alerts) {
    const auto [entry, ranking] = locate(decided.about);
    store::insert_alert(session, offer_alert(watch, decided, entry, ranking, time_), watch.id,
                        watch.definition.channels);
  }
  insert_source_alerts(session);
  return watch;
}

void Check::insert_source_alerts(sql::Session& session) const {
  for (const alerting::SourceReading& source : reading_) {
    const auto tell = [&](alerting::AlertType type, const store::Audience& audience) {
      const store::Watch watch = store::find_watch(session, audience.watch_id).value();
      store::insert_alert(session, source_alert(watch, type, source, time_), source.source, audience.channels);
    };
    if (has(decision_.broken, source.source)) {
      if (const auto audience = store::join_outage(session, watch_, source.source))
        tell(alerting::AlertType::kBroken, *audience);
    } else if (has(decision_.recovered, source.source)) {
      for (const store::Audience& audience : store::end_outage(session, source.source))
        tell(alerting::AlertType::kRecovered, audience);
    }
  }
}

}  // namespace pb::watching
