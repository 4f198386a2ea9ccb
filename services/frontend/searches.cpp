#include "services/frontend/searches.h"

#include "common/infra/base/text.h"
#include "services/frontend/result_writer.h"
#include "services/frontend/search_parameters.h"
#include "services/lib/search/inbox.h"

namespace pb::frontend {
namespace {

// Nothing interrupts a thread when its client leaves, so it has to look.
constexpr Duration kStreamClientCheck = 250ms;
constexpr Duration kClientCheck = 5s;

std::string event(std::string_view name, const search::Gather& gather) {
  return cat("event: ", name, "\ndata: ", result_json(gather), "\n\n");
}

}  // namespace

// One admitted search. It holds its place among the open ones for as long as it lives.
class Searches::Open {
 public:
  Open(Searches& owner, search::SearchRequest request, const http::Request& client, bool streamed, std::size_t place)
      : owner_(owner),
        place_(place),
        gather_(owner.brokers_.next_search_id(), std::move(request), client.arrival, owner.lexicon_,
                owner.rates_.current()),
        inbox_(std::make_shared<search::Inbox>(gather_.reports().size(), streamed)),
        client_left_(client.client_left),
        unanswered_(gather_.reports().size()) {
    const search::SearchRequest& asked = gather_.request();
    owner_.brokers_.open({gather_.id(), asked.query, asked.max_age, gather_.cutoff(), asked.retailers,
                          [inbox = inbox_](std::size_t retailer, wire::Outcome outcome) {
                            inbox->put({retailer, std::move(outcome), Clock::now()});
                          }});
  }
  Open(const Open&) = delete;
  Open& operator=(const Open&) = delete;
  ~Open() {
    if (unanswered_ > 0) owner_.brokers_.close(gather_.id());
    if (!finished_) owner_.stats_.on_abandoned();
    owner_.admission_.leave();
  }

  const std::string& id() const { return gather_.id(); }

  http::Response respond() {
    while (!gather_.done(Clock::now())) {
      if (!collect(kClientCheck) && !gather_.done(Clock::now()) && client_left_())
        return http::problem(408, "the client has left");
    }
    close();
    http::Response response;
    response.body = gather_.request().as_csv ? result_csv(gather_) : result_json(gather_);
    if (gather_.request().as_csv) response.content_type = "text/csv; charset=utf-8";
    finish();
    return response;
  }

  void stream(const http::Response::Write& write) {
    for (bool changed = true; !gather_.done(Clock::now()); changed = collect(kStreamClientCheck)) {
      if (changed ? !write(event("update", gather_)) : client_left_()) return;
    }
    close();
    if (write(event("result", gather_))) finish();
  }

 private:
  // Returns whether anything came.
  bool collect(Duration patience) {
    const std::vector<search::Inbox::ReceivedReply> replies =
        inbox_->take(std::min(gather_.cutoff(), Clock::now() + patience));
    unanswered_ -= replies.size();
    for (const search::Inbox::ReceivedReply& reply : replies) {
      // Large replies that came at the last moment must not make the answer late.
      const bool is_large = reply.outcome.body && reply.outcome.body->size() > 16 * kKiB;
      if (!is_large || Clock::now() < gather_.cutoff()) gather_.record(reply.retailer, reply.outcome, reply.received);
    }
    return !replies.empty();
  }

  void close() {
    if (unanswered_ > 0) collect(0s);
    const TimePoint now = Clock::now();
    gather_.close(now);
    owner_.admission_.learn({place_, gather_.request().deadline, now - gather_.arrival(), gather_.time_queued(now)},
                            now);
  }

  void finish() {
    finished_ = true;
    const TimePoint now = Clock::now();
    owner_.stats_.on_finished(gather_, now);
    if (!log::enabled(log::Level::kDebug)) return;
    log::debug("answered", {{"search_id", id()},
                            {"query", gather_.request().query.text()},
                            {"complete", gather_.complete() ? "true" : "false"},
                            {"elapsed_ms", cat(to_millis(now - gather_.arrival()).count())}});
  }

  Searches& owner_;
  const std::size_t place_;
  search::Gather gather_;
  const std::shared_ptr<search::Inbox> inbox_;
  const std::function<bool()> client_left_;
  std::size_t unanswered_;
  bool finished_ = false;
};

http::Response Searches::answer(const http::Request& request, bool streamed) {
  const std::shared_ptr<const search::RetailerDirectory> retailer_directory = brokers_.retailer_directory();
  auto asked = read_search_request(request.parameters, settings_.search, *retailer_directory);
  if (!asked) return http::problem(400, asked.error().detail, asked.error().name);
  if (streamed && asked->as_csv) return http::problem(400, "`format` must be json in a stream", "format");
  if (retailer_directory->brokers_up() == 0) return unavailable("no broker can be reached");
  const auto place = admission_.admit(Clock::now());
  if (!place) return unavailable("too many searches are open");
  const auto open = std::make_shared<Open>(*this, std::move(*asked), request, streamed, *place);
  http::Response response;
  if (streamed) {
    response = {.content_type = "text/event-stream",
                .headers = {{"X-Accel-Buffering", "no"}},
                .stream = [open](const http::Response::Write& write) { open->stream(write); }};
  } else {
    response = open->respond();
  }
  response.headers.emplace_back("X-Request-Id", open->id());
  return response;
}

http::Response unavailable(std::string_view detail) {
  http::Response response = http::problem(503, detail);
  response.headers.emplace_back("Retry-After", "1");
  return response;
}

}  // namespace pb::frontend
