#include "services/frontend/watch_routes.h"

#include "common/infra/runtime/log.h"
#include "services/frontend/search_routes.h"
#include "services/frontend/watch_json.h"
#include "services/lib/search/csv_row.h"
#include "services/lib/watching/channels.h"
#include "services/lib/watching/check_group.h"
#include "services/lib/watching/editing.h"
#include "services/lib/watching/wording.h"

namespace pb::frontend {
namespace {

constexpr std::int64_t kPointsPerPageMax = 10'000;
constexpr std::int64_t kAlertsPerPageMax = 1000;
constexpr std::int64_t kSamplesMax = 2000;
constexpr std::int64_t kCursorMax = std::numeric_limits<std::int64_t>::max();
// A check that another overtakes is run again. Each such round means that someone else's was stored.
constexpr int kCheckRoundsMax = 5;

std::string_view owner_of(const config::ApiKey* caller) {
  return caller == nullptr ? std::string_view() : caller->name;
}
std::string_view path_part(const http::Request& request, std::string_view name) {
  return http::find_header(request.path_parameters, name);
}

http::Response no_such_watch() { return http::problem(404, "there is no such watch"); }
http::Response store_failure(const store::StoreError& error) {
  log::error("the store fails", {{"error", error.message}});
  return unavailable("the store of watches cannot be used: " + error.message);
}
http::Response response_of(Result<http::Response, store::StoreError> response) {
  return response ? std::move(*response) : store_failure(response.error());
}

std::optional<store::Watch> find_own_watch(sql::Session& session, const http::Request& request,
                                           const config::ApiKey* caller) {
  const std::string_view id = path_part(request, "id");
  auto watch = is_plain_name(id) ? store::find_watch(session, id) : std::nullopt;
  return watch && watch->owner == owner_of(caller) ? std::move(watch) : std::nullopt;
}

// A browser says where a request comes from. Sec-Fetch-Site holds even where a proxy has rewritten Host, but is sent
// only to secure origins.
bool comes_from_another_site(const http::Request& request) {
  if (const std::string_view site = request.header("Sec-Fetch-Site"); !site.empty())
    return !is_one_of(site, {"same-origin", "none"});
  const std::string origin = to_lower(request.header("Origin"));
  const std::string host = to_lower(request.header("Host"));
  return !origin.empty() && origin != "http://" + host && origin != "https://" + host;
}

Result<json::Document, http::Response> parse_watch_body(const http::Request& request) {
  auto document = json::parse(request.body);
  if (!document) return http::problem(400, "the body must be a watch as JSON: " + document.error().message);
  return std::move(*document);
}

}  // namespace

WatchRoutes::WatchRoutes(const config::Live& settings, search::SearchEngine& engine, Access& access)
    : settings_(settings), engine_(engine), access_(access) {
  if (const auto database = settings.current()->watches.store) store_.emplace(*database);
}

http::Response WatchRoutes::answer(Handler handler, const http::Request& request, Caller caller) {
  if (auto scope = Access::check_scope(caller, config::KeyScope::kWatch); !scope) return std::move(scope.error());
  if (caller == nullptr && !is_one_of(request.method, {"GET", "HEAD"}) && comes_from_another_site(request))
    return http::problem(403, "another site's page can change watches only with an API key");
  if (!store_) {
    return http::problem(404,
                         R"(watches need a store; add [store] with url = "sqlite:pricebuster.db" to the settings)");
  }
  return (this->*handler)(request, caller);
}

Result<store::Watch, http::Response> WatchRoutes::load(const http::Request& request, Caller caller) {
  auto found = store_->read([&](sql::Session& session) { return find_own_watch(session, request, caller); });
  if (!found) return store_failure(found.error());
  if (!*found) return no_such_watch();
  return std::move(**found);
}

http::Response WatchRoutes::create(const http::Request& request, Caller caller) {
  auto body = parse_watch_body(request);
  if (!body) return std::move(body.error());
  const auto watch = watching::new_watch(body->root(), owner_of(caller), *settings_.current(), engine_, utc_now());
  if (!watch) return http::problem(400, watch.error().detail, watch.error().name);
  return response_of(store_->write([&](sql::Session& session) {
    if (const std::size_t limit = settings_.current()->watches.max_count;
        store::count_watches(session, watch->owner) >= limit)
      return http::problem(409, cat("there are ", limit, " watches already, which is the setting `watches.max_count`"));
    store::insert_watch(session, *watch);
    return http::Response{
        .status = 201, .body = watch_json(*watch), .headers = {{"Location", "/v1/watches/" + watch->id}}};
  }));
}

http::Response WatchRoutes::list(const http::Request& /*request*/, Caller caller) {
  const auto watches =
      store_->read([&](sql::Session& session) { return store::list_watches(session, owner_of(caller)); });
  return watches ? http::Response{.body = watches_json(*watches)} : store_failure(watches.error());
}

http::Response WatchRoutes::show(const http::Request& request, Caller caller) {
  auto watch = load(request, caller);
  return watch ? http::Response{.body = watch_json(*watch)} : std::move(watch.error());
}

http::Response WatchRoutes::change(const http::Request& request, Caller caller) {
  auto body = parse_watch_body(request);
  if (!body) return std::move(body.error());
  return response_of(store_->write([&](sql::Session& session) {
    auto watch = find_own_watch(session, request, caller);
    if (!watch) return no_such_watch();
    const auto changed =
        watching::change_watch(session, *watch, body->root(), *settings_.current(), engine_, utc_now());
    return changed ? http::Response{.body = watch_json(*watch)}
                   : http::problem(400, changed.error().detail, changed.error().name);
  }));
}

http::Response WatchRoutes::remove(const http::Request& request, Caller caller) {
  return response_of(store_->write([&](sql::Session& session) {
    const auto watch = find_own_watch(session, request, caller);
    if (!watch) return no_such_watch();
    store::delete_watch(session, watch->id);
    return http::Response{.status = 204};
  }));
}

http::Response WatchRoutes::check(const http::Request& request, Caller caller) {
  if (auto turn = access_.count_search(caller, Clock::now()); !turn) return std::move(turn.error());
  watching::CheckGroup checks(settings_, engine_, *store_, watching::CheckGroup::Urgency::kAtOnce);
  for (int round = 0; round < kCheckRoundsMax; ++round) {
    auto watch = load(request, caller);
    if (!watch) return std::move(watch.error());
    if (engine_.retailer_directory(nullptr)->brokers_up() == 0) return unavailable("no broker can be reached");
    checks.open(std::move(*watch));
    while (checks.size() > 0) {
      const auto progress = checks.advance(Clock::now() + 1s);
      if (progress.error) return store_failure(*progress.error);
      if (!progress.stored.empty()) return {.body = watch_json(progress.stored.front())};
    }
  }
  return http::problem(409, "the watch kept changing while it was checked; try again");
}

http::Response WatchRoutes::history(const http::Request& request, Caller caller) {
  constexpr auto kNames = std::to_array<std::string_view>({"since", "format", "samples", "after", "limit"});
  search::Parameters given(request.parameters, kNames);
  const auto read_time = [](std::string_view text) { return parse_time(text); };
  const UtcTime since =
      given.read("since", read_time, "must be a time such as 2027-01-05T10:00:00Z").value_or(UtcTime());
  const bool as_csv = given.one_of("format", std::to_array<std::string_view>({"json", "csv"})) == "csv";
  const auto samples = given.integer("samples", 2, kSamplesMax);
  const auto after = given.integer("after", 0, kCursorMax);
  const auto limit = given.integer("limit", 1, kPointsPerPageMax);
  if (samples && (after || limit)) given.fail("samples", "cannot go with `after` or `limit`");
  if (as_csv && (samples || after || limit)) given.fail("format", "csv gives all points, and takes only `since`");
  if (const auto& fault = given.fault()) return http::problem(400, fault->detail, fault->name);
  auto watch = load(request, caller);
  if (!watch) return std::move(watch.error());
  if (as_csv) return export_history(std::move(*watch), since);

  const auto count = static_cast<std::size_t>(limit.value_or(kPointsPerPageMax));
  auto points = store_->read([&](sql::Session& session) {
    return samples ? store::sample_points(session, *watch, since, utc_now(), static_cast<std::size_t>(*samples))
                   : store::list_points(session, watch->id, since, after.value_or(0), count + 1);
  });
  if (!points) return store_failure(points.error());
  const bool has_more = !samples && points->size() > count;
  if (has_more) points->pop_back();
  return {.body = history_json(*watch, *points, has_more)};
}

// It goes page by page, so that neither a long history nor a slow client ties up memory or the store.
http::Response WatchRoutes::export_history(store::Watch watch, UtcTime since) {
  http::Response response{.content_type = "text/csv; charset=utf-8",
                          .headers = {{"Content-Disposition", cat("attachment; filename=\"", watch.id, ".csv\"")}}};
  response.stream = [this, watch = std::move(watch), since](const http::Response::Write& write) {
    std::int64_t after = 0;
    for (bool goes_on = write(kHistoryCsvHeading); goes_on;) {
      const auto points = store_->read([&](sql::Session& session) {
        return store::list_points(session, watch.id, since, after, kPointsPerPageMax);
      });
      if (!points) write(search::csv_cell("This export is cut short: " + points.error().message) + "\r\n");
      goes_on = points && !points->empty() && write(history_csv_rows(watch, *points));
      if (goes_on) after = points->back().number;
    }
  };
  return response;
}

http::Response WatchRoutes::remove_point(const http::Request& request, Caller caller) {
  return response_of(store_->write([&](sql::Session& session) {
    auto watch = find_own_watch(session, request, caller);
    if (!watch) return no_such_watch();
    const auto number = parse_integer(path_part(request, "point"));
    if (!number || !watching::remove_point(session, *watch, *number))
      return http::problem(404, "this watch has no such point");
    return http::Response{.status = 204};
  }));
}

http::Response WatchRoutes::alerts(const http::Request& request, Caller caller) {
  constexpr auto kNames = std::to_array<std::string_view>({"watch_id", "before", "limit"});
  search::Parameters given(request.parameters, kNames);
  const std::string watch_id = given.words("watch_id", kPlainNameBytesMax);
  const std::int64_t before = given.integer("before", 0, kCursorMax).value_or(kCursorMax);
  const auto count = static_cast<std::size_t>(given.integer("limit", 1, kAlertsPerPageMax).value_or(kAlertsPerPageMax));
  if (const auto& fault = given.fault()) return http::problem(400, fault->detail, fault->name);
  auto records = store_->read([&](sql::Session& session) {
    return store::list_alerts(session, owner_of(caller), watch_id, before, count + 1);
  });
  if (!records) return store_failure(records.error());
  const bool has_more = records->size() > count;
  if (has_more) records->pop_back();
  return {.body = alerts_json(*records, has_more)};
}

http::Response WatchRoutes::channels(const http::Request& /*request*/, Caller /*caller*/) {
  return {.body = channels_json(settings_.current()->watches.channels)};
}

http::Response WatchRoutes::test_channel(const http::Request& request, Caller caller) {
  if (auto turn = access_.count_search(caller, Clock::now()); !turn) return std::move(turn.error());
  const config::Snapshot settings = settings_.current();
  const config::Channel* channel = settings->watches.find_channel(path_part(request, "name"));
  if (channel == nullptr) return http::problem(404, "there is no such channel; see /v1/channels");
  const auto sent = watching::send_alert(*channel, watching::test_alert(channel->name, utc_now()));
  if (!sent) return http::problem(502, cat("the channel ", channel->name, " failed: ", sent.error().message));
  return {.body = R"({"status":"delivered"})"};
}

}  // namespace pb::frontend
