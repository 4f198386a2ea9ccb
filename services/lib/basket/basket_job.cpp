#include "services/lib/basket/basket_job.h"

#include <future>

#include "services/lib/basket/basket_json.h"
#include "services/lib/basket/solver_process.h"

namespace pb::basket {
namespace {

constexpr Millis kUsualDeadline = 30s;
// Unless the caller sets a deadline. What is found later rarely saves a tenth of a percent.
constexpr Duration kUsualPlanningTime = 3s;
// What gathering leaves for the rest: a share of the deadline, but no more than this.
constexpr int kPlanningShare = 4;
constexpr Duration kLeftForPlanningMax = 5s;
// What planning leaves for a busy machine to kill the solver and send the answer.
constexpr int kAnsweringShare = 8;
constexpr Duration kLeftForAnsweringMax = 300ms;
constexpr Duration kReportInterval = 100ms;

class BasketJob {
 public:
  BasketJob(search::SearchEngine& engine, const BasketRequest& request, TimePoint arrival,
            const std::function<bool(const BasketProgress&)>& go_on)
      : engine_(engine),
        request_(request),
        arrival_(arrival),
        allowed_(request.deadline.value_or(kUsualDeadline)),
        cutoff_(arrival + allowed_ - std::min(allowed_ / kPlanningShare, kLeftForPlanningMax)),
        go_on_(go_on),
        progress_{.count = request.searches.size()} {}

  std::optional<std::string> run(std::string_view id) {
    const std::optional<Gathered> gathered = gather_offers(engine_, request_, cutoff_, [&](std::size_t done) {
      progress_.done = done;
      return report(Clock::now());
    });
    if (!gathered) return std::nullopt;
    progress_.stage = BasketProgress::Stage::kPlanning;
    next_report_ = {};

    TimePoint start = Clock::now();
    std::shared_ptr<const Rates> rates = engine_.rates().current();
    Market market = open_market(request_.list.lines, gathered->found, request_.buyer(), *rates);
    if (!market.unconverted.empty() && await_first_rates()) {
      start = Clock::now();
      rates = engine_.rates().current();
      market = open_market(request_.list.lines, gathered->found, request_.buyer(), *rates);
    }
    const Problem problem = state_problem(market, request_.max_retailers);
    // Writing the answer visits the same offers again, so this much time tells how long that will take.
    const Planned planned = plan(problem, 2 * (Clock::now() - start));
    if (is_cancelled_) return std::nullopt;
    return basket_json({id, arrival_, request_, *gathered, market, planned});
  }

 private:
  // Returns whether to go on.
  bool report(TimePoint now) {
    if (now >= next_report_ && !is_cancelled_) {
      next_report_ = now + kReportInterval;
      is_cancelled_ = !go_on_(progress_);
    }
    return !is_cancelled_;
  }

  // Where each line has just one currency, no search has asked for rates. Returns whether they have come now.
  bool await_first_rates() {
    if (engine_.rates().has_tried()) return false;
    const auto fetched = std::make_shared<std::promise<void>>();
    const std::future<void> done = fetched->get_future();
    engine_.rates().fetch_first([fetched] { fetched->set_value(); });
    while (Clock::now() < cutoff_ && report(Clock::now())) {
      if (done.wait_until(std::min(Clock::now() + kReportInterval, cutoff_)) == std::future_status::ready) return true;
    }
    return false;
  }

  Planned plan(const Problem& problem, Duration writing_time) {
    const TimePoint start = Clock::now();
    TimePoint end = arrival_ + allowed_ - std::min(allowed_ / kAnsweringShare, kLeftForAnsweringMax) - writing_time;
    if (!request_.deadline) end = std::min(end, start + kUsualPlanningTime);
    const std::chrono::duration<double> time = std::max<Duration>(end - start, 1us);
    const auto time_used = [&] {
      const TimePoint now = Clock::now();
      return report(now) ? (now - start) / time : 1;
    };
    const auto solve = [&](const Program& program, double until) {
      return solve_in_child(program, start + std::chrono::duration_cast<Duration>(time * until),
                            [&] { return !report(Clock::now()); });
    };
    return plan_basket(problem, {time_used, solve});
  }

  search::SearchEngine& engine_;
  const BasketRequest& request_;
  const TimePoint arrival_;
  const Duration allowed_;
  // When gathering must end.
  const TimePoint cutoff_;
  const std::function<bool(const BasketProgress&)>& go_on_;
  BasketProgress progress_;
  TimePoint next_report_;
  bool is_cancelled_ = false;
};

}  // namespace

std::optional<std::string> price_basket(search::SearchEngine& engine, const BasketRequest& request, std::string_view id,
                                        TimePoint arrival, const std::function<bool(const BasketProgress&)>& go_on) {
  return BasketJob(engine, request, arrival, go_on).run(id);
}

}  // namespace pb::basket
