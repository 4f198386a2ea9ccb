#include "services/lib/search/switchboard.h"

#include <algorithm>

namespace pb::frontend {

bool Switchboard::send(Open& open, std::size_t index, TimePoint now) {
  const Search& search = open.search;
  const Roster::Retailer* retailer = roster_.find(search.retailers[index]);
  const auto home = retailer == nullptr ? std::nullopt : retailer->home;
  open.lines[index].broker = home;
  if (!home) return false;
  const Millis budget = std::chrono::ceil<Millis>(search.deadline - now);
  if (budget > 0ms)
    outbox_.push_back({*home, {search.id, search.retailers[index], search.query, budget, search.max_age}});
  return true;
}

void Switchboard::open(Search search, TimePoint now) {
  const std::size_t count = search.retailers.size();
  Open open{std::move(search), std::vector<Line>(count), count};
  for (std::size_t index = 0; index < count; ++index) {
    if (send(open, index, now)) continue;
    const Roster::Retailer* retailer = roster_.find(open.search.retailers[index]);
    const std::string problem = retailer == nullptr ? "" : retailer->entry.last_error;
    open.lines[index].answered = true;
    --open.unanswered;
    open.search.deliver(index,
                        {Status::kUnavailable, problem.empty() ? "no worker" : "no worker; last error: " + problem});
  }
  if (open.unanswered == 0) return;
  std::string id = open.search.id;
  searches_.emplace(std::move(id), std::move(open));
}

void Switchboard::on_reply(wire::Reply reply, TimePoint now) {
  const auto found = searches_.find(reply.search_id);
  if (found == searches_.end()) {
    ++(reply.search_id.starts_with(id_prefix_) ? stats_.late : stats_.unknown);
    return;
  }
  Open& open = found->second;
  const std::vector<std::string>& asked = open.search.retailers;
  const auto index = static_cast<std::size_t>(std::ranges::lower_bound(asked, reply.retailer) - asked.begin());
  if (index == asked.size() || asked[index] != reply.retailer) {
    ++stats_.unknown;
    return;
  }
  Line& line = open.lines[index];
  if (line.answered) {
    ++stats_.duplicate;
    return;
  }
  // The workers may have left this broker but not another.
  const Roster::Retailer* retailer =
      reply.outcome.status == Status::kUnavailable ? roster_.find(reply.retailer) : nullptr;
  if (retailer != nullptr && retailer->home != line.broker && send(open, index, now)) {
    ++stats_.resent;
    return;
  }
  line.answered = true;
  open.search.deliver(index, std::move(reply.outcome));
  if (--open.unanswered == 0) searches_.erase(found);
}

void Switchboard::on_directory(std::size_t broker, std::optional<wire::Directory> directory, TimePoint now) {
  const std::string_view known = roster_.instance(broker);
  const bool forgot_requests = !known.empty() && (!directory || directory->instance != known);
  roster_.update(broker, std::move(directory), now);
  if (!forgot_requests && !has_homeless_) return;
  has_homeless_ = false;
  for (auto& [id, open] : searches_) {
    for (std::size_t index = 0; index < open.lines.size(); ++index) {
      const Line& line = open.lines[index];
      if (line.answered || (line.broker && !(forgot_requests && line.broker == broker))) continue;
      const bool sent = send(open, index, now);
      stats_.resent += sent ? 1U : 0U;
      has_homeless_ = has_homeless_ || !sent;
    }
  }
}

}  // namespace pb::frontend
