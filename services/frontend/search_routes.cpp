#include "services/frontend/search_routes.h"

#include "common/infra/json/writer.h"
#include "services/frontend/batch_request.h"
#include "services/frontend/event_stream.h"

namespace pb::frontend {
namespace {

using Write = http::Response::Write;

// A browser's EventSource connects again when a stream ends, and names the last ID that it saw.
constexpr std::string_view kFinishedId = "finished";

http::Response with_id(http::Response response, const std::string& id) {
  response.headers.emplace_back("X-Request-Id", id);
  return response;
}

http::Response client_has_left() { return http::problem(408, "the client has left"); }

http::Response respond(AdmittedSearches& search, const Page& page, bool as_csv) {
  auto progress = search.advance();
  while (progress && progress->finished.empty()) progress = search.advance();
  if (!progress) return client_has_left();
  const search::SearchResult& result = progress->finished.front();
  http::Response response{.body = as_csv ? result_csv(result, page) : result_json(result, page)};
  if (as_csv) response.content_type = "text/csv; charset=utf-8";
  search.count_answered(result);
  return response;
}

void stream_search(AdmittedSearches& search, const std::string& id, const Page& page, bool to_event_source,
                   const Write& write) {
  std::optional progress = search::SearchGroup::Progress{.changed = true};
  for (; progress && progress->finished.empty(); progress = search.advance(write)) {
    const auto update = progress->changed ? search.group().so_far(id) : std::nullopt;
    if (update && !write(event("update", result_json(*update, page)))) return;
  }
  if (!progress) return;
  const search::SearchResult& result = progress->finished.front();
  const std::string id_line = to_event_source ? cat("id: ", kFinishedId, '\n') : "";
  if (write(id_line + event("result", result_json(result, page)))) search.count_answered(result);
}

// Runs the searches of a call. `deliver` gets each one's JSON with its position, and returns false to give up.
bool run_batch(AdmittedSearches& admitted, BatchRequest& batch, const Write& write,
               const std::function<bool(std::size_t, std::string)>& deliver) {
  const auto labelled = [&](std::size_t index, std::string_view members) {
    return cat(R"({"index":)", index, R"(,"ref":)", batch.searches[index].ref, ',', members);
  };
  std::unordered_map<std::string, std::size_t> index_by_id;
  for (std::size_t index = 0; index < batch.searches.size(); ++index) {
    auto& options = batch.searches[index].options;
    if (options) {
      index_by_id.emplace(admitted.open(std::move(*options)), index);
      continue;
    }
    const http::Response problem = http::problem(400, options.error().detail, options.error().name);
    if (!deliver(index, labelled(index, cat(R"("error":)", problem.body, '}')))) return false;
  }
  while (!admitted.group().empty()) {
    const auto progress = admitted.advance(write);
    if (!progress) return false;
    for (const search::SearchResult& result : progress->finished) {
      const std::size_t index = index_by_id.at(result.id);
      const std::string object = result_json(result, batch.searches[index].page);
      if (!deliver(index, labelled(index, std::string_view(object).substr(1)))) return false;
      admitted.count_answered(result);
    }
  }
  return true;
}

}  // namespace

Result<std::shared_ptr<AdmittedSearches>, http::Response> SearchRoutes::admit(const http::Request& request,
                                                                              const config::ApiKey* caller,
                                                                              std::size_t count, bool every_reply) {
  if (engine_.retailer_directory(nullptr)->brokers_up() == 0) return unavailable("no broker can be reached");
  auto place = admission_.admit(Clock::now(), count);
  if (!place) return unavailable("too many searches are open");
  return std::make_shared<AdmittedSearches>(
      AdmittedSearches::Services{engine_, admission_, stats_, settings_.current()->log_searches}, std::move(*place),
      request, caller, every_reply);
}

http::Response SearchRoutes::answer(const http::Request& request, const config::ApiKey* caller, Form form) {
  const bool streamed = form == Form::kStream;
  if (streamed && request.header("Last-Event-ID") == kFinishedId)
    return with_id({.status = 204}, engine_.next_search_id());
  const search::Parameters::Pairs pairs = search::Parameters::with_lists_joined(request.parameters);
  search::Parameters given(pairs, parameter_names(form != Form::kCsv));
  const Page page = Page::read(given);
  const bool as_csv =
      form == Form::kCsv || given.one_of("format", std::array<std::string_view, 2>{"json", "csv"}) == "csv";
  if (streamed && as_csv) given.fail("format", "must be json in a stream");
  auto options =
      search::SearchOptions::read(given, settings_.current()->search, *engine_.retailer_directory(caller), utc_now());
  if (!options) return http::problem(400, options.error().detail, options.error().name);
  auto admitted = admit(request, caller, 1, streamed);
  if (!admitted) return std::move(admitted.error());
  const std::string id = (*admitted)->open(std::move(*options));
  if (!streamed) return with_id(respond(**admitted, page, as_csv), id);
  const bool to_event_source = request.header("Accept") == "text/event-stream";
  return with_id(event_stream([search = *admitted, id, page, to_event_source](const Write& write) {
                   stream_search(*search, id, page, to_event_source, write);
                 }),
                 id);
}

http::Response SearchRoutes::answer_many(const http::Request& request, const config::ApiKey* caller, bool streamed) {
  if (!request.parameters.empty()) {
    const std::string_view name = clip(request.parameters.front().first, kNameBytesMax);
    return http::problem(400, cat('`', name, "` belongs in the body, beside `searches`"), name);
  }
  auto read =
      BatchRequest::read(request.body, settings_.current()->search, *engine_.retailer_directory(caller), utc_now());
  if (!read) return http::problem(400, read.error().detail, read.error().name);
  const auto batch = std::make_shared<BatchRequest>(std::move(*read));
  const std::size_t count = batch->searches.size();
  auto admitted = admit(request, caller, count, false);
  if (!admitted) return std::move(admitted.error());
  // The route's guard has counted one.
  if (count > 1) access_.count_more_searches(caller, count - 1, Clock::now());
  const std::string id = engine_.next_search_id();
  if (streamed) {
    return with_id(event_stream([searches = *admitted, batch](const Write& write) {
                     const auto send = [&](std::size_t, const std::string& json) {
                       return write(event("result", json));
                     };
                     if (run_batch(*searches, *batch, write, send)) write(event("done", "{}"));
                   }),
                   id);
  }
  std::vector<std::string> results(count);
  const auto keep = [&](std::size_t index, std::string json) {
    results[index] = std::move(json);
    return true;
  };
  if (!run_batch(**admitted, *batch, {}, keep)) return with_id(client_has_left(), id);
  return with_id({.body = cat(R"({"results":[)", join(results, ","), "]}")}, id);
}

http::Response unavailable(std::string_view detail) {
  http::Response response = http::problem(503, detail);
  response.headers.emplace_back("Retry-After", "1");
  return response;
}

}  // namespace pb::frontend
