#include "services/lib/watching/editing.h"

#include "common/domain/alerting/schedule.h"
#include "common/infra/base/hash.h"
#include "common/infra/base/limits.h"
#include "common/infra/http/message.h"
#include "services/lib/store/points.h"
#include "services/lib/watching/searches.h"

namespace pb::watching {
namespace {

using store::BadField;
using store::Definition;

std::string name_by_default(const Definition& definition) {
  for (const char* parameter : {"q", "mpn", "gtin", "category", "url"}) {
    const std::string text = tidy(http::find_header(definition.search, parameter));
    if (!text.empty()) return std::string(clip(text, kNameBytesMax));
  }
  return definition.urls.empty() ? "" : std::string(clip(definition.urls.front(), kNameBytesMax));
}

// Also settles its currency, where the search or the settings name one.
Result<void, BadField> check_searches(store::Watch& watch, const config::Config& settings,
                                      const search::SearchEngine& engine) {
  const Definition& definition = watch.definition;
  if (!definition.has_query() && definition.urls.empty())
    return BadField{"search", "a watch needs `urls`, or a `search` with `q`, `gtin`, `mpn` or `category`"};
  const std::string_view named = trim(http::find_header(definition.search, "currency"));
  if (watch.currency && !named.empty() && Currency::parse(named) != watch.currency) {
    return BadField{"search.currency", cat("`search.currency` must stay ", watch.currency->code(),
                                           ", which the history is in; make a new watch for another")};
  }
  const auto planned = plan_searches(watch, settings, engine, 0s);
  if (!planned) return planned.error();
  watch.currency = planned->front().options.buyer().currency;
  return {};
}

// Only what has changed is checked, so that a watch can still be paused after its retailer or channel has gone.
Result<void, BadField> apply(store::Watch& watch, json::Value changes, const config::Config& settings,
                             const search::SearchEngine& engine) {
  auto read = store::read_definition(changes, watch.definition);
  if (!read) return read.error();
  const Definition before = std::exchange(watch.definition, std::move(*read));
  Definition& after = watch.definition;
  if (after.every != before.every && after.every < settings.watches.min_every) {
    return BadField{"every_s", cat("`every_s` must be at least ", settings.watches.min_every.count(),
                                   ", which is the setting `watches.min_every_s`")};
  }
  for (const std::string& channel : after.channels) {
    if (!has(before.channels, channel) && settings.watches.find_channel(channel) == nullptr)
      return BadField{"channels",
                      cat("`channels` names ", quote(channel), ", which is not in the settings' [channels]")};
  }
  if (after.name.empty()) after.name = name_by_default(after);
  const bool is_same_search = after.search == before.search && after.urls == before.urls;
  if (is_same_search && (after.has_query() || !after.urls.empty())) return {};
  return check_searches(watch, settings, engine);
}

// Its lines end, since nothing is known from now on.
void end_lines(sql::Session& session, store::Watch& watch, UtcTime now) {
  const std::vector<alerting::Point> points =
      alerting::end_lines(watch.memory, std::max(now, watch.checked_at.value_or(now)));
  store::insert_points(session, watch.id, watch.last_point + 1, points);
  watch.last_point += std::ssize(points);
}

// Whether the totals before and after can be compared. How long to wait and whom to ask do not matter.
bool is_same_product(const Definition& before, const Definition& after) {
  const auto essence = [](const Definition& definition) {
    auto pairs = definition.search;
    std::erase_if(pairs,
                  [](const auto& pair) { return is_one_of(pair.first, {"deadline_ms", "retailers", "currency"}); });
    std::ranges::sort(pairs);
    return pairs;
  };
  const auto is_kept = [&](const std::string& page) { return has(after.urls, page); };
  return essence(before) == essence(after) && (after.has_query() || std::ranges::any_of(before.urls, is_kept));
}

}  // namespace

Result<store::Watch, BadField> new_watch(json::Value object, std::string_view owner, const config::Config& settings,
                                         const search::SearchEngine& engine, UtcTime now) {
  store::Watch watch{.id = unique_id(), .owner = std::string(owner), .created_at = now};
  watch.definition.every = std::max(watch.definition.every, settings.watches.min_every);
  if (const auto applied = apply(watch, object, settings, engine); !applied) return applied.error();
  if (!watch.definition.paused) watch.next_check_at = now;
  return watch;
}

Result<void, BadField> change_watch(sql::Session& session, store::Watch& watch, json::Value changes,
                                    const config::Config& settings, const search::SearchEngine& engine, UtcTime now) {
  const Definition before = watch.definition;
  if (auto applied = apply(watch, changes, settings, engine); !applied) return applied;
  const Definition& after = watch.definition;
  for (const store::OfferRef& offer : after.reject) {
    if (has(before.reject, offer)) continue;
    store::doubt_points(session, watch.id, offer);
    watch.memory.forget_offer(offer.retailer, offer.id);
    if (const auto best = json::parse(watch.best)) {
      if (best->root()["retailer"].text() == offer.retailer && best->root()["id"].text() == offer.id)
        watch.best.clear();
    }
  }
  if (!is_same_product(before, after)) {
    end_lines(session, watch, now);
    watch.memory.start_over(now);
    watch.best.clear();
  }
  if (after.alert.below != before.alert.below) watch.memory.trigger.reset();
  const bool is_due = before.paused || after.search != before.search || after.urls != before.urls ||
                      after.accept != before.accept || after.reject != before.reject ||
                      after.alert.below != before.alert.below;
  if (after.paused) {
    watch.next_check_at.reset();
    end_lines(session, watch, now);
  } else if (is_due) {
    watch.next_check_at = now;
  } else if (after.every != before.every && watch.checked_at) {
    watch.next_check_at = std::max(now, alerting::next_check_at(watch.id, after.every, 0, *watch.checked_at));
  }
  store::update_watch(session, watch);
  return {};
}

bool remove_point(sql::Session& session, store::Watch& watch, std::int64_t number) {
  const auto point = store::delete_point(session, watch.id, number);
  if (!point) return false;
  watch.memory.forget_point(*point);
  store::update_watch(session, watch);
  return true;
}

}  // namespace pb::watching
