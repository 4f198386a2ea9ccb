#include "services/frontend/search_routes.h"

#include "common/infra/base/backoff.h"
#include "common/infra/base/text.h"
#include "services/frontend/result_writer.h"
#include "services/lib/search/search_group.h"

namespace pb::frontend {
namespace {

// Nothing interrupts a thread when its client leaves, so it has to look. It looks less often as the search goes on.
constexpr Millis kFirstClientCheck = 200ms;
constexpr Millis kLastClientCheck = 1s;
// Proxies and firewalls drop a connection that is silent for long.
constexpr Duration kKeepAliveInterval = 5s;

const std::vector<std::string_view>& parameter_names() {
  static const auto names = [] {
    const auto& of_search = search::SearchOptions::kParameterNames;
    std::vector<std::string_view> all(of_search.begin(), of_search.end());
    all.insert(all.end(), {"limit", "offset", "format"});
    return all;
  }();
  return names;
}

Page read_page(search::Parameters& given) {
  return {static_cast<std::size_t>(given.integer("offset", 0, kQuantityMax).value_or(0)),
          static_cast<std::size_t>(given.integer("limit", 1, kListLengthMax).value_or(Page{}.limit))};
}

}  // namespace

// One search from its admission to its answer.
class SearchRoutes::AdmittedSearch {
 public:
  AdmittedSearch(SearchRoutes& owner, Admission::Place place, search::SearchOptions options, Page page,
                 const http::Request& request, bool streamed)
      : owner_(owner),
        place_(std::move(place)),
        page_(page),
        client_left_(request.client_left),
        group_(owner.engine_, streamed),
        id_(group_.open(std::move(options), request.arrival)) {}
  AdmittedSearch(const AdmittedSearch&) = delete;
  AdmittedSearch& operator=(const AdmittedSearch&) = delete;
  ~AdmittedSearch() {
    if (!answered_) owner_.stats_.on_abandoned();
  }

  const std::string& id() const { return id_; }

  http::Response respond(bool as_csv) {
    for (;;) {
      const search::SearchGroup::Progress progress = advance();
      if (progress.finished.empty() && !progress.changed && client_left_())
        return http::problem(408, "the client has left");
      if (progress.finished.empty()) continue;
      const search::SearchResult& result = progress.finished.front();
      http::Response response{.body = as_csv ? result_csv(result, page_) : result_json(result, page_)};
      if (as_csv) response.content_type = "text/csv; charset=utf-8";
      count_answered(result);
      return response;
    }
  }

  void stream(const http::Response::Write& write) {
    TimePoint last_written = Clock::now();
    const auto send = [&](const std::string& text) {
      last_written = Clock::now();
      return write(text);
    };
    search::SearchGroup::Progress progress{.changed = true};
    for (; progress.finished.empty(); progress = advance()) {
      const auto update = progress.changed ? group_.so_far(id_) : std::nullopt;
      if (update ? !send(event("update", *update)) : client_left_()) return;
      if (Clock::now() - last_written >= kKeepAliveInterval && !send(": waiting\n\n")) return;
    }
    if (send(event("result", progress.finished.front()))) count_answered(progress.finished.front());
  }

 private:
  search::SearchGroup::Progress advance() { return group_.advance(Clock::now() + client_checks_.next()); }

  std::string event(std::string_view name, const search::SearchResult& result) const {
    return cat("event: ", name, "\ndata: ", result_json(result, page_), "\n\n");
  }

  void count_answered(const search::SearchResult& result) {
    answered_ = true;
    const TimePoint now = Clock::now();
    const std::size_t known = owner_.engine_.retailer_directory(nullptr)->retailers().size();
    owner_.admission_.learn(
        {place_.open_before, result.options.deadline(), now - result.arrival, time_queued(result, known, now)}, now);
    owner_.stats_.on_finished(result, now);
    if (!log::enabled(log::Level::kDebug)) return;
    log::debug("answered", {{"search_id", id_},
                            {"query", result.options.query().text()},
                            {"complete", result.complete() ? "true" : "false"},
                            {"elapsed_ms", cat(to_millis(now - result.arrival).count())}});
  }

  SearchRoutes& owner_;
  const Admission::Place place_;
  const Page page_;
  const std::function<bool()> client_left_;
  search::SearchGroup group_;
  const std::string id_;
  Backoff client_checks_{kFirstClientCheck, kLastClientCheck};
  bool answered_ = false;
};

http::Response SearchRoutes::answer(const http::Request& request, const config::ApiKey* caller, bool streamed) {
  const std::shared_ptr<const search::RetailerDirectory> directory = engine_.retailer_directory(caller);
  search::Parameters given(request.parameters, parameter_names());
  const Page page = read_page(given);
  const bool as_csv = given.one_of("format", std::array<std::string_view, 2>{"json", "csv"}) == "csv";
  if (streamed && as_csv) given.fail("format", "must be json in a stream");
  auto options = search::SearchOptions::read(given, settings_->search, *directory, utc_now());
  if (!options) return http::problem(400, options.error().detail, options.error().name);
  if (directory->brokers_up() == 0) return unavailable("no broker can be reached");
  auto place = admission_.admit(Clock::now());
  if (!place) return unavailable("too many searches are open");
  const auto search =
      std::make_shared<AdmittedSearch>(*this, std::move(*place), std::move(*options), page, request, streamed);
  http::Response response;
  if (streamed) {
    response = {.content_type = "text/event-stream",
                .headers = {{"X-Accel-Buffering", "no"}},
                .stream = [search](const http::Response::Write& write) { search->stream(write); }};
  } else {
    response = search->respond(as_csv);
  }
  response.headers.emplace_back("X-Request-Id", search->id());
  return response;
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

http::Response unavailable(std::string_view detail) {
  http::Response response = http::problem(503, detail);
  response.headers.emplace_back("Retry-After", "1");
  return response;
}

}  // namespace pb::frontend
