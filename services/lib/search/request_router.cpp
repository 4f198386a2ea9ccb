#include "services/lib/search/request_router.h"

#include <algorithm>

namespace pb::search {

bool RequestRouter::send(Open& open, std::size_t index, TimePoint now) {
  const RetailerDirectory::Retailer* retailer = directory_.find(open.search.retailers[index]);
  open.requests[index].broker.reset();
  if (retailer == nullptr || !retailer->home) return false;
  send_to(*retailer->home, open, index, now);
  return true;
}

void RequestRouter::send_to(std::size_t broker, Open& open, std::size_t index, TimePoint now) {
  const Search& search = open.search;
  open.requests[index].broker = broker;
  const Millis budget = std::chrono::ceil<Millis>(search.deadline - now);
  if (budget <= 0ms) return;
  outbox_.push_back(
      {broker,
       wire::Request{search.id, search.retailers[index], search.query, budget, search.max_age, search.background},
       open.sequence});
}

void RequestRouter::close(const std::string& id, TimePoint now) {
  const auto closed = searches_.extract(id);
  if (closed.empty() || now >= closed.mapped().search.deadline) return;
  const Open& open = closed.mapped();
  for (std::size_t index = 0; index < open.requests.size(); ++index) {
    const RequestState& request = open.requests[index];
    if (request.answered || !request.broker) continue;
    outbox_.push_back({*request.broker, wire::Cancel{id, open.search.retailers[index]}, open.sequence});
  }
}

void RequestRouter::open(Search search, TimePoint now) {
  const std::size_t count = search.retailers.size();
  outbox_.reserve(outbox_.size() + count);
  Open open{std::move(search), std::vector<RequestState>(count), count, ++opened_};
  for (std::size_t index = 0; index < count; ++index) {
    if (send(open, index, now)) continue;
    const RetailerDirectory::Retailer* retailer = directory_.find(open.search.retailers[index]);
    const std::string problem = retailer == nullptr ? "" : retailer->entry.last_error;
    open.requests[index].answered = true;
    --open.unanswered;
    open.search.deliver(index,
                        {Status::kUnavailable, problem.empty() ? "no worker" : "no worker; last error: " + problem});
  }
  if (open.unanswered == 0) return;
  std::string id = open.search.id;
  searches_.emplace(std::move(id), std::move(open));
}

void RequestRouter::on_reply(wire::Reply reply, TimePoint now) {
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
  RequestState& request = open.requests[index];
  if (request.answered) {
    ++stats_.duplicate;
    return;
  }
  // The workers may have left this broker but not another. Its directory may say so only after this reply.
  if (reply.outcome.status == Status::kUnavailable && !std::exchange(request.found_no_worker, true)) {
    if (const auto other = directory_.home_other_than(request.broker, reply.retailer)) {
      send_to(*other, open, index, now);
      ++stats_.resent;
      return;
    }
  }
  request.answered = true;
  open.search.deliver(index, std::move(reply.outcome));
  if (--open.unanswered == 0) searches_.erase(found);
}

void RequestRouter::on_directory(std::size_t broker, std::optional<wire::Directory> directory, TimePoint now) {
  const std::string_view known = directory_.instance(broker);
  const bool forgot_requests = !known.empty() && (!directory || directory->instance != known);
  directory_.update(broker, std::move(directory), now);
  if (!forgot_requests && !has_unrouted_) return;
  has_unrouted_ = false;
  for (auto& [id, open] : searches_) {
    for (std::size_t index = 0; index < open.requests.size(); ++index) {
      const RequestState& request = open.requests[index];
      if (request.answered || (request.broker && !(forgot_requests && request.broker == broker))) continue;
      const bool sent = send(open, index, now);
      stats_.resent += sent ? 1U : 0U;
      has_unrouted_ = has_unrouted_ || !sent;
    }
  }
}

}  // namespace pb::search
