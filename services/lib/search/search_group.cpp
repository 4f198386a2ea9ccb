#include "services/lib/search/search_group.h"

#include <ranges>

namespace pb::search {

SearchGroup::~SearchGroup() {
  for (const auto& [number, search] : searches_) cancel_requests(search);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the check does not see the move through try_emplace.
std::string SearchGroup::open(SearchOptions options, TimePoint arrival, Duration margin) {
  const std::size_t number = ++opened_;
  OpenSearch& search = searches_
                           .try_emplace(number, engine_.next_search_id(), std::move(options), arrival, engine_.lexicon_,
                                        engine_.pace_.time_per_offer(), &engine_.judged_replies_)
                           .first->second;
  search.margin = margin;
  search.gather.keep_time_for_others(margin);
  const Gather& gather = search.gather;
  search.wants_every_reply =
      reports_every_reply_ || gather.may_have_second_round() || may_need_first_rates(gather.options());
  Gather::Round round = gather.first_round();
  if (round.retailers.empty()) inbox_->wake();
  send(number, search, std::move(round));
  return gather.id();
}

// Such a search must see two currencies meet at once, so that the rates can be fetched while it waits for slow shops.
bool SearchGroup::may_need_first_rates(const SearchOptions& options) const {
  if (engine_.rates_.has_tried()) return false;
  const auto directory = engine_.brokers_.retailer_directory();
  std::optional<Currency> shared = options.buyer().currency;
  return std::ranges::any_of(options.retailers(), [&](const std::string& name) {
    const RetailerDirectory::Retailer* retailer = directory->find(name);
    const auto declared = retailer == nullptr ? std::nullopt : retailer->entry.currency;
    if (!shared) shared = declared;
    return !declared || declared != shared;
  });
}

void SearchGroup::send(std::size_t number, OpenSearch& search, Gather::Round round) {
  const Gather& gather = search.gather;
  search.rounds.push_back(search.rounds.empty() ? gather.id() : cat(gather.id(), '.', search.rounds.size() + 1));
  const std::size_t count = round.retailers.size();
  search.unanswered += count;
  std::vector<std::string> names;
  names.reserve(count);
  for (const std::size_t retailer : round.retailers) names.push_back(gather.options().retailers()[retailer]);
  auto deliver = [inbox = inbox_, number, asked = std::move(round.retailers), left = count,
                  urgent = search.wants_every_reply](std::size_t index, wire::Outcome outcome) mutable {
    inbox->put({number, asked[index], std::move(outcome), Clock::now()}, --left == 0 || urgent);
  };
  engine_.brokers_.open({search.rounds.back(), std::move(round.query), gather.options().max_age(), gather.cutoff(),
                         std::move(names), std::move(deliver), gather.options().is_background()});
}

SearchGroup::Progress SearchGroup::advance(TimePoint limit) {
  share_time();
  const TimePoint now = Clock::now();
  for (const auto& [number, search] : searches_) limit = std::min(limit, search.gather.next_wakeup(now));
  const std::vector<Inbox::Arrival> arrivals = inbox_->take(limit);
  for (const Inbox::Arrival& arrival : arrivals) take(arrival);
  Progress progress{.changed = !arrivals.empty()};
  for (auto at = searches_.begin(); at != searches_.end();) {
    if (!step(at->first, at->second)) {
      ++at;
      continue;
    }
    progress.finished.push_back(finish(at->second));
    at = searches_.erase(at);
  }
  return progress;
}

// Searches with one deadline cannot all be ranked at the last moment. So each leaves time for those opened after it.
void SearchGroup::share_time() {
  Duration later_work{};
  for (auto& [number, search] : searches_ | std::views::reverse) {
    search.gather.keep_time_for_others(later_work + search.margin);
    later_work += search.gather.time_to_answer();
  }
}

void SearchGroup::take(const Inbox::Arrival& arrival) {
  const auto found = searches_.find(arrival.search);
  if (found == searches_.end()) return;
  OpenSearch& search = found->second;
  --search.unanswered;
  // A reply that was small enough to be left waiting always counts. A larger one must not make the answer late.
  if (arrival.bytes() <= Inbox::kWaitingBytesMax || Clock::now() < search.gather.cutoff()) {
    search.gather.record(arrival.retailer, arrival.outcome, arrival.received);
  } else {
    search.gather.record(arrival.retailer, {Status::kTimeout, "its reply came too late to be ranked by the deadline"},
                         arrival.received);
  }
}

bool SearchGroup::step(std::size_t number, OpenSearch& search) {
  Gather& gather = search.gather;
  const TimePoint now = Clock::now();
  if (auto round = gather.next_round(now)) send(number, search, std::move(*round));
  const bool awaits_rates = gather.mixes_currencies() && !engine_.rates_.has_tried();
  if (awaits_rates && !std::exchange(search.asked_for_rates, true))
    engine_.rates_.fetch_first([inbox = inbox_] { inbox->wake(); });
  return awaits_rates ? now >= gather.cutoff() : gather.done(now);
}

SearchResult SearchGroup::finish(OpenSearch& search) {
  cancel_requests(search);
  const TimePoint start = Clock::now();
  search.gather.close(start);
  SearchResult result = search.gather.result(engine_.rates_.current());
  engine_.pace_.learn(search.gather.offer_count(), Clock::now() - start);
  return result;
}

void SearchGroup::cancel_requests(const OpenSearch& search) {
  if (search.unanswered == 0) return;
  for (const std::string& round : search.rounds) engine_.brokers_.close(round);
}

std::optional<SearchResult> SearchGroup::so_far(std::string_view id) const {
  for (const auto& [number, search] : searches_) {
    const Gather& gather = search.gather;
    if (gather.id() != id) continue;
    const Duration ranking_time = engine_.pace_.time_per_offer() * static_cast<std::int64_t>(gather.offer_count());
    if (Clock::now() + ranking_time < gather.cutoff()) return gather.result(engine_.rates_.current());
  }
  return std::nullopt;
}

}  // namespace pb::search
