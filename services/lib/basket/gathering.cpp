#include "services/lib/basket/gathering.h"

#include <unordered_map>

#include "common/infra/base/limits.h"
#include "services/lib/search/search_group.h"

namespace pb::basket {
namespace {

using search::RetailerReport;

// About so many requests are open at once, so that other searches never queue behind a whole list.
constexpr std::size_t kOpenRequestsWanted = 256;
constexpr std::size_t kOpenSearchesMin = 4;
constexpr std::size_t kOpenSearchesMax = 64;
// A silent retailer holds every search open. So all are opened, whatever is still open, within this share of the time.
constexpr int kOpeningShare = 3;
constexpr Duration kProgressInterval = 100ms;
constexpr Duration kCatchingUpInterval = 10ms;
constexpr Millis kUsualRetryWait = 500ms;
constexpr int kAttemptsMax = 20;

class Gatherer {
 public:
  Gatherer(search::SearchEngine& engine, const BasketRequest& request, TimePoint cutoff)
      : request_(request),
        retailers_(request.retailers),
        cutoff_(cutoff),
        offers_per_reply_(std::max<std::size_t>(
            2, kBasketOffersMax / std::max<std::size_t>(1, request.searches.size() * retailers_.size()))),
        window_(std::clamp(kOpenRequestsWanted / std::max<std::size_t>(1, retailers_.size()), kOpenSearchesMin,
                           kOpenSearchesMax)),
        asks_to_slow_down_(retailers_.size()),
        gathered_{.found = std::vector<std::vector<Found>>(request.list.lines.size()),
                  .lacks_an_answer = std::vector<bool>(request.list.lines.size()),
                  .retailers = std::vector<RetailerTally>(retailers_.size())},
        group_(engine) {}

  std::optional<Gathered> run(const std::function<bool(std::size_t)>& go_on) {
    for (;;) {
      const TimePoint now = Clock::now();
      open_more(now);
      const TimePoint next_retry = ask_again(now);
      if (open_.empty() && retries_.empty()) return std::move(gathered_);
      const TimePoint limit = std::min(now + (is_behind(now) ? kCatchingUpInterval : kProgressInterval), next_retry);
      for (search::SearchResult& result : group_.advance(limit).finished) take(std::move(result));
      if (!go_on(opened_ - open_.size() - retries_.size())) return std::nullopt;
    }
  }

 private:
  struct Attempt {
    std::size_t search = 0;
    int number = 1;
  };
  struct Refusal {
    std::size_t retailer = 0;
    RetailerReport report;
  };
  struct Retry {
    Attempt attempt;
    std::vector<Refusal> refusals;
    TimePoint due;
  };

  std::size_t index_of(const std::string& retailer) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(retailers_, retailer) - retailers_.begin());
  }

  bool is_behind(TimePoint now) const {
    const auto count = static_cast<std::int64_t>(request_.searches.size());
    const auto opened = static_cast<std::int64_t>(opened_);
    return opened < count && (cutoff_ - start_) / kOpeningShare / count * opened < now - start_;
  }

  // It catches up by one window at a time, so that replies never pile up faster than this thread can judge them.
  void open_more(TimePoint now) {
    const std::size_t count = request_.searches.size();
    for (; opened_ < count && now >= cutoff_; ++opened_) {
      const BasketRequest::Search& search = request_.searches[opened_];
      for (const std::string& name : search.options.retailers())
        tally(search.line, index_of(name), {Status::kTimeout, "the deadline came before it was asked"});
    }
    const std::size_t last = std::min(count, opened_ + window_);
    for (; opened_ < last && (open_.size() < window_ || is_behind(now)); ++opened_)
      open({opened_}, request_.searches[opened_].options, now);
  }

  void open(Attempt attempt, const search::SearchOptions& options, TimePoint now) {
    const ListLine& line = request_.list.lines[request_.searches[attempt.search].line];
    auto cut = [this, &line](ranking::JudgedReply& reply) {
      if (cut_reply(reply, line, offers_per_reply_)) gathered_.matches_were_cut = true;
    };
    const Millis time = std::max(to_millis(cutoff_ - now), Millis(1));
    open_.emplace(group_.open(options.in_background(time).cutting_replies(std::move(cut)), now), attempt);
  }

  void take(search::SearchResult result) {
    const Attempt attempt = open_.extract(result.id).mapped();
    const BasketRequest::Search& search = request_.searches[attempt.search];
    const TimePoint now = Clock::now();
    // A search by link cannot be split, as all its retailers wait for the one that reads the page.
    const bool may_retry = now < cutoff_ && attempt.number < kAttemptsMax && !search.options.link_reader();
    Retry retry{{attempt.search, attempt.number + 1}, {}, now};
    for (std::size_t i = 0; i < result.reports.size(); ++i) {
      const std::size_t retailer = index_of(result.options.retailers()[i]);
      RetailerReport& report = result.reports[i];
      if (report.status == Status::kRateLimited) asks_to_slow_down_[retailer] = true;
      const TimePoint due =
          result.arrival + report.elapsed + report.retry_after.value_or(kUsualRetryWait * attempt.number);
      const bool may_pass = report.status == Status::kRateLimited || report.status == Status::kOverloaded ||
                            report.status == Status::kPaused;
      if (may_pass && may_retry && due < cutoff_) {
        retry.due = std::max(retry.due, due);
        retry.refusals.push_back({retailer, std::move(report)});
      } else {
        tally(search.line, retailer, report);
      }
    }
    if (!retry.refusals.empty()) retries_.push_back(std::move(retry));
    // Only the entries are needed from here on.
    result.ranking.offers = {};
    result.ranking.others = {};
    gathered_.found[search.line].push_back({search.product, result.options.buyer(), std::move(result.ranking)});
  }

  void tally(std::size_t line, std::size_t retailer, const RetailerReport& report) {
    RetailerTally& sum = gathered_.retailers[retailer];
    ++sum.asked;
    if (report.status == Status::kOk && !report.partial) {
      ++sum.answered;
      return;
    }
    gathered_.lacks_an_answer[line] = true;
    if (sum.status != Status::kOk) return;
    sum.status = report.status;
    sum.detail = report.detail;
  }

  // A pause is waited out only if the retailer asked for it. One that follows failures would just delay the plan.
  void give_up_on_failing(Retry& retry) {
    std::erase_if(retry.refusals, [&](const Refusal& refusal) {
      if (refusal.report.status != Status::kPaused || asks_to_slow_down_[refusal.retailer]) return false;
      tally(request_.searches[retry.attempt.search].line, refusal.retailer, refusal.report);
      return true;
    });
  }

  // Opens the retries that are due, and returns when the next one is.
  TimePoint ask_again(TimePoint now) {
    const bool has_heard_all = open_.empty();
    TimePoint next = TimePoint::max();
    for (Retry& retry : retries_) {
      if (has_heard_all || retry.due <= now) give_up_on_failing(retry);
      if (retry.due > now) next = std::min(next, retry.due);
      if (retry.due > now || retry.refusals.empty()) continue;
      std::vector<std::string> names;
      for (const Refusal& refusal : std::exchange(retry.refusals, {})) names.push_back(retailers_[refusal.retailer]);
      open(retry.attempt, request_.searches[retry.attempt.search].options.asking_only(std::move(names)), now);
    }
    std::erase_if(retries_, [](const Retry& retry) { return retry.refusals.empty(); });
    return next;
  }

  const BasketRequest& request_;
  const std::vector<std::string>& retailers_;
  const TimePoint start_ = Clock::now();
  const TimePoint cutoff_;
  const std::size_t offers_per_reply_;
  const std::size_t window_;
  std::vector<bool> asks_to_slow_down_;
  Gathered gathered_;
  std::size_t opened_ = 0;
  // By the search's ID.
  std::unordered_map<std::string, Attempt> open_;
  std::vector<Retry> retries_;
  search::SearchGroup group_;
};

}  // namespace

std::optional<Gathered> gather_offers(search::SearchEngine& engine, const BasketRequest& request, TimePoint cutoff,
                                      const std::function<bool(std::size_t done)>& go_on) {
  return Gatherer(engine, request, cutoff).run(go_on);
}

}  // namespace pb::basket
