#include "services/frontend/basket_routes.h"

#include "services/frontend/event_stream.h"
#include "services/frontend/search_routes.h"
#include "services/lib/basket/basket_csv.h"
#include "services/lib/basket/basket_job.h"

namespace pb::frontend {
namespace {

// Proxies and firewalls drop a connection that is silent for long.
constexpr Duration kProgressRepeatInterval = 2s;
constexpr std::string_view kStoppingDetail = "the front end is stopping; send the list again";

std::string progress_event(const basket::BasketProgress& progress, Duration elapsed) {
  json::Writer out;
  out.begin_object().key("stage").text(basket::kStageNames[progress.stage]);
  out.key("done").number(static_cast<std::int64_t>(progress.done));
  out.key("count").number(static_cast<std::int64_t>(progress.count));
  out.key("elapsed_ms").number(to_millis(elapsed).count());
  return event("progress", out.end_object().take());
}

}  // namespace

// One basket, which counts as open for as long as this lives.
class BasketRoutes::OpenBasket {
 public:
  OpenBasket(BasketRoutes& owner, const http::Request& request)
      : owner_(owner),
        is_admitted_(++owner.open_count_ <= basket::kBasketsAtOnceMax),
        id_(owner.engine_.next_search_id()),
        arrival_(request.arrival),
        client_left_(request.client_left) {}
  OpenBasket(const OpenBasket&) = delete;
  OpenBasket& operator=(const OpenBasket&) = delete;
  ~OpenBasket() { --owner_.open_count_; }

  bool is_admitted() const { return is_admitted_; }
  const std::string& id() const { return id_; }

  http::Response respond(const basket::BasketRequest& list, bool as_csv) const {
    auto result = basket::price_basket(owner_.engine_, list, id_, arrival_, [&](const auto&) { return is_wanted(); });
    if (!result) return owner_.stopping_ ? unavailable(kStoppingDetail) : http::problem(408, "the client has left");
    if (!as_csv) return {.body = std::move(*result)};
    return {.content_type = "text/csv; charset=utf-8", .body = basket::basket_csv(json::parse(*result).value().root())};
  }

  void stream(const basket::BasketRequest& list, const http::Response::Write& write) const {
    basket::BasketProgress shown{.count = list.searches.size()};
    TimePoint shown_at = Clock::now();
    if (!write(progress_event(shown, shown_at - arrival_))) return;
    const auto result = basket::price_basket(owner_.engine_, list, id_, arrival_, [&](const auto& progress) {
      const TimePoint now = Clock::now();
      if (progress == shown && now - shown_at < kProgressRepeatInterval) return is_wanted();
      shown = progress;
      shown_at = now;
      return is_wanted() && write(progress_event(progress, now - arrival_));
    });
    if (result) {
      write(event("result", *result));
    } else if (owner_.stopping_) {
      write(event("error", unavailable(kStoppingDetail).body));
    }
  }

 private:
  bool is_wanted() const { return !owner_.stopping_ && !client_left_(); }

  BasketRoutes& owner_;
  const bool is_admitted_;
  const std::string id_;
  const TimePoint arrival_;
  const std::function<bool()> client_left_;
};

http::Response BasketRoutes::answer(const http::Request& request, const config::ApiKey* caller, bool streamed) {
  std::vector<std::string_view> known(basket::kSettingNames.begin(), basket::kSettingNames.end());
  known.emplace_back("format");
  search::Parameters given(request.parameters, known);
  const bool as_csv = given.one_of("format", std::array<std::string_view, 2>{"json", "csv"}) == "csv";
  if (streamed && as_csv) given.fail("format", "must be json in a stream");
  if (const auto& fault = given.fault()) return http::problem(400, fault->detail, fault->name);
  http::Pairs settings = request.parameters;
  std::erase_if(settings, [](const auto& each) { return each.first == "format"; });

  const auto open = std::make_shared<const OpenBasket>(*this, request);
  if (!open->is_admitted())
    return unavailable(cat(basket::kBasketsAtOnceMax, " baskets are open already, which is the limit"));
  const std::shared_ptr<const search::RetailerDirectory> directory = engine_.retailer_directory(caller);
  auto list = basket::BasketRequest::read(request.body, request.header("Content-Type"), settings,
                                          settings_.current()->search, *directory, utc_now());
  if (!list) return http::problem(400, list.error().detail, list.error().name);
  if (directory->brokers_up() == 0) return unavailable("no broker can be reached");
  http::Response response;
  if (streamed) {
    response = event_stream([open, list = std::make_shared<const basket::BasketRequest>(std::move(*list))](
                                const http::Response::Write& write) { open->stream(*list, write); });
  } else {
    response = open->respond(*list, as_csv);
  }
  response.headers.emplace_back("X-Request-Id", open->id());
  return response;
}

void BasketRoutes::write_metrics(MetricsPage& page) const {
  page.gauge({"open_baskets", "Lists that are being priced."}, open_count_.load());
}

}  // namespace pb::frontend
