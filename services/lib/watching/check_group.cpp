#include "services/lib/watching/check_group.h"

#include "common/infra/http/message.h"

namespace pb::watching {
namespace {

// Unless the watch's search names a deadline. Nobody waits for it, so it has time to queue for a quota.
constexpr Millis kScheduledDeadline = 1min;
// Watches of one product may share a reply that is this young, or half as old as their own interval.
constexpr Seconds kCachedAgeMax = 1min;

}  // namespace

void CheckGroup::open(store::Watch watch) {
  start_read(open_.insert(open_.end(), {Check(std::move(watch)), Clock::now()}));
}

void CheckGroup::start_read(Checks::iterator open) {
  Check& check = open->check;
  const store::Definition& definition = check.watch().definition;
  const bool is_scheduled = urgency_ == Urgency::kScheduled;
  const Seconds max_age =
      is_scheduled && !check.is_on_second_read() ? std::min(kCachedAgeMax, definition.every / 2) : 0s;
  auto planned = plan_searches(check.watch(), *settings_.current(), engine_, max_age);
  if (!planned) {
    check.give_up(planned.error().detail);
    ended_.splice(ended_.end(), open_, open);
    return;
  }
  check.begin_read(planned->size());
  const bool names_deadline = !http::find_header(definition.search, "deadline_ms").empty();
  for (auto& [page, options] : *planned) {
    if (is_scheduled) options = options.in_background(names_deadline ? options.deadline() : kScheduledDeadline);
    waiting_.emplace(searches_.open(std::move(options), Clock::now()), OpenSearch{open, std::move(page)});
  }
}

CheckGroup::Progress CheckGroup::advance(TimePoint limit) {
  Progress progress;
  for (search::SearchResult& result : searches_.advance(ended_.empty() ? limit : Clock::now()).finished)
    take(std::move(result), progress);
  if (!ended_.empty()) commit(progress);
  return progress;
}

void CheckGroup::take(search::SearchResult result, Progress& progress) {
  auto [open, page] = std::move(waiting_.extract(result.id).mapped());
  if (!open->check.take(std::move(page), std::move(result))) return;
  const auto is_final = open->check.conclude(store_, engine_.retailer_directory(nullptr)->brokers_up() > 0);
  if (!is_final) {
    ++progress.lost;
    progress.error = is_final.error();
    open_.erase(open);
  } else if (*is_final) {
    ended_.splice(ended_.end(), open_, open);
  } else {
    start_read(open);
  }
}

void CheckGroup::commit(Progress& progress) {
  auto stored = store_.write([&](sql::Session& session) {
    std::vector<store::Watch> watches;
    for (const OpenCheck& ended : ended_) {
      if (auto watch = ended.check.commit(session)) watches.push_back(std::move(*watch));
    }
    return watches;
  });
  if (stored) {
    progress.overtaken = ended_.size() - stored->size();
    progress.stored = std::move(*stored);
  } else {
    progress.lost += ended_.size();
    progress.error = stored.error();
  }
  ended_.clear();
}

std::size_t CheckGroup::count_opened_since(TimePoint time) const {
  return static_cast<std::size_t>(std::ranges::count_if(open_, [&](const auto& open) { return open.opened >= time; }));
}

void CheckGroup::move_leases(sql::Session& session, UtcTime until) const {
  for (const OpenCheck& open : open_) store::move_lease(session, open.check.watch(), until);
}

}  // namespace pb::watching
